#include "runtime/graphs/Topology.h"

#include <algorithm>

namespace falx {

static void extend(Edges &List, const Edges &More) {
  List.insert(List.end(), More.begin(), More.end());
}

std::size_t Topology::append(const Ref<RecordedCommand> &What, Edges After) {
  const std::size_t Index = All.size();
  for (const falx_requirement &Each : What->requirements()) {
    const Use Wanted = unwrap(Each.access).useOn(nullptr);
    Users &Earlier = Buffers[Wanted.Memory];
    extend(After, Earlier.Writer);
    if (Wanted.Writes)
      extend(After, std::exchange(Earlier, {{Index}, {}}).Readers);
    else
      Earlier.Readers.push_back(Index);
  }
  // A command may use one buffer twice.
  std::erase(After, Index);
  All.push_back({What, std::move(After)});
  return Index;
}

std::size_t Topology::add(Queue &Source, const falx_command &Given, Edges After,
                          const Ref<RecordedCommand> &What, const Nodes &Inner) {
  QueueOrder &Order = Queues.try_emplace(&Source, QueueOrder{&Source, {}, {}}).first->second;
  const bool IsBarrier = Given.kind == FALX_COMMAND_BARRIER;
  const bool JoinsAll = IsBarrier && Given.dependency_count == 0;
  if (JoinsAll)
    extend(After, Order.Unjoined);
  // A barrier has no work, and passes all its edges on. Needless ones would pile up.
  if (!Order.Gate.empty() && std::ranges::none_of(After, [&](std::size_t Each) {
        return Each > Order.Gate.front() && std::ranges::binary_search(Order.Unjoined, Each);
      }))
    extend(After, Order.Gate);
  if (JoinsAll)
    Order.Unjoined.clear();
  std::size_t Last = append(What, std::move(After));

  // The command, which then has no work, stands both before the inner nodes and after them.
  if (!Inner.empty()) {
    Edges Copies;
    for (const Node &Each : Inner) {
      Edges Moved = Each.After.empty() ? Edges{Last} : Edges{};
      for (const std::size_t Earlier : Each.After)
        Moved.push_back(Copies[Earlier]);
      Copies.push_back(append(Each.What, std::move(Moved)));
    }
    Last = append(What, std::move(Copies));
  }
  if (IsBarrier || Source.isInOrder())
    Order.Gate = {Last};
  else
    Order.Unjoined.push_back(Last);
  return Last;
}

} // namespace falx
