#include "runtime/graphs/Topology.h"

#include <algorithm>

namespace falx {

static std::size_t indexOf(const Command &Token) { return Token.recordedNode().Index; }

/// Adds a node that follows `After` and what its buffers demand. With `InQueue`, it also takes its
/// place in that queue's order.
Ref<Command> Topology::append(const Ref<RecordedCommand> &Recorded, Edges After,
                              RecordedQueue *InQueue, bool IsBarrier) {
  DraftCommand Token(CommandKind::Recorded, &Target.Dev, Target.Ctx->serial());
  Token.setOrigin(RecordedNode{Serial, All.size()});
  // A buffer adds no order of its own making among such commands, however many they are.
  Token.markWaitsOnUser();
  std::vector<Use> Uses;
  for (const falx_requirement &Each : Recorded->requirements())
    Uses.push_back(unwrap(Each.access).useOn(nullptr));
  {
    SchedulerLock Lock(Target.Door.scheduler());
    if (InQueue)
      Lock.dropLater(InQueue->Order.append(Token, IsBarrier));
    for (const Use &Each : Uses)
      Buffers[Each.Memory].follow(Token, Each, Lock);
    for (const Use &Each : Uses)
      Buffers[Each.Memory].add(Token, Each, Lock);
  }

  // A barrier has no work, so in a native graph its dependents inherit all its edges. To keep those
  // from piling up, the queue's edge is left out where a later node of the queue implies it.
  const auto IsImplied = [&](const Dependency &Edge) {
    return Edge.Why == Reason::QueueOrder && std::ranges::any_of(After, [&](std::size_t Each) {
             return Each > indexOf(*Edge.On) && std::ranges::binary_search(InQueue->Unjoined, Each);
           });
  };
  for (const Dependency &Each : Token->dependencies())
    if (!IsImplied(Each))
      After.push_back(indexOf(*Each.On));
  Token->releaseDependencies();
  All.push_back({Recorded, std::move(After)});
  return &*Token;
}

Ref<Command> Topology::add(Queue &Q, const falx_command &Given,
                           const Ref<RecordedCommand> &Recorded, const Nodes &Inner) {
  RecordedQueue &InQueue = Queues.try_emplace(&Q, Q).first->second;
  const bool IsBarrier = Given.kind == FALX_COMMAND_BARRIER;
  const bool JoinsAll = InQueue.Order.joinsAll(Given);
  Edges After = JoinsAll ? InQueue.Unjoined : Edges();
  for (const falx_event *Each : std::span(Given.dependencies, Given.dependency_count))
    if (isRecorded(Each))
      After.push_back(indexOf(unwrap(Each)));
  Ref<Command> Last = append(Recorded, std::move(After), &InQueue, IsBarrier);
  if (JoinsAll)
    InQueue.Unjoined.clear();

  // A replay is recorded as copies of its graph's nodes, between two nodes that have no work.
  if (!Inner.empty()) {
    Edges Copies;
    for (const Node &Each : Inner) {
      Edges Moved = Each.After.empty() ? Edges{indexOf(*Last)} : Edges{};
      for (const std::size_t Earlier : Each.After)
        Moved.push_back(Copies[Earlier]);
      Copies.push_back(indexOf(*append(Each.Recorded, std::move(Moved))));
    }
    Last = append(Recorded, std::move(Copies), Q.isInOrder() ? &InQueue : nullptr);
  }
  if (!IsBarrier && !Q.isInOrder())
    InQueue.Unjoined.push_back(indexOf(*Last));
  return Last;
}

} // namespace falx
