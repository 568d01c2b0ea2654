#include "runtime/graphs/Topology.h"

#include <algorithm>
#include <queue>

namespace falx {

static std::size_t indexOf(const Command &Token) { return Token.recordedNode().Index; }

/// Gives the token the dependencies that its queue and its buffers demand. The replay of a graph
/// uses every buffer that the graph does.
void Topology::order(DraftCommand &Token, const OpenNode &New, RecordedQueue *InQueue) {
  std::vector<Use> Uses;
  const auto Collect = [&](const RecordedCommand &Recorded) {
    for (const falx_requirement &Each : Recorded.requirements())
      Uses.push_back(unwrap(Each.access).useOn(nullptr));
  };
  Collect(*New.Recorded);
  for (const Node &Each : New.Inner)
    Collect(*Each.Recorded);

  // This keeps a buffer that has many users from adding an order of its own among them.
  Token.markWaitsOnUser();
  SchedulerLock Lock(Target.TheSubmitter.scheduler());
  if (InQueue)
    Lock.dropLater(InQueue->Order.append(Token, New.Type == FALX_NODE_BARRIER));
  for (const Use &Each : Uses)
    Buffers[Each.Memory].follow(Token, Each, Lock);
  for (const Use &Each : Uses)
    Buffers[Each.Memory].add(Token, Each, Lock);
}

Ref<Command> Topology::add(OpenNode New, const falx_command &Given, Edges After, Queue *Q) {
  const std::size_t Index = All.size();
  RecordedQueue *const InQueue = Q ? &Queues.try_emplace(Q, *Q).first->second : nullptr;
  const bool JoinsAll = InQueue && InQueue->Order.joinsAll(Given);
  if (JoinsAll)
    After.insert(After.end(), InQueue->Unjoined.begin(), InQueue->Unjoined.end());
  for (const falx_event *Each : std::span(Given.dependencies, Given.dependency_count))
    if (isRecorded(Each))
      After.push_back(indexOf(unwrap(Each)));

  DraftCommand Token(CommandKind::Recorded, &Target.Dev, Target.Ctx->serial());
  Token.setOrigin(RecordedNode{Serial, Index});
  order(Token, New, InQueue);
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

  if (JoinsAll)
    InQueue->Unjoined.clear();
  else if (InQueue && !Q->isInOrder() && New.Type != FALX_NODE_BARRIER)
    InQueue->Unjoined.push_back(Index);
  All.push_back(std::move(New));
  for (const std::size_t Each : After)
    addEdge(Each, Index);
  return &*Token;
}

void Topology::addEdge(std::size_t From, std::size_t To) {
  Edges &Out = All[From].Successors, &In = All[To].Predecessors;
  // Either list would tell, and one of them is usually short.
  if (Out.size() < In.size() ? std::ranges::count(Out, To) : std::ranges::count(In, From))
    return;
  Out.push_back(To);
  In.push_back(From);
}

bool Topology::reaches(std::size_t From, std::size_t To) const {
  std::set<std::size_t> Seen{From};
  for (Edges Next{From}; !Next.empty() && !Seen.contains(To);) {
    const Edges &Successors = All[Next.back()].Successors;
    Next.pop_back();
    for (const std::size_t Each : Successors)
      if (Seen.insert(Each).second)
        Next.push_back(Each);
  }
  return Seen.contains(To);
}

Command *Topology::lastOf(const Queue &Q) const {
  const auto Found = Queues.find(&Q);
  return Found == Queues.end() ? nullptr : Found->second.Order.gate();
}

/// Appends the node, and returns the index of what its successors must follow. The command of a
/// replay has no work, and stands both before the inner nodes and after them.
static std::size_t appendFlat(Nodes &Flat, const OpenNode &Open, Edges After) {
  Flat.push_back({Open.Recorded, std::move(After)});
  const std::size_t Start = Flat.size() - 1;
  if (Open.Inner.empty())
    return Start;
  Edges Copies;
  for (const Node &Each : Open.Inner) {
    Edges Moved = Each.After.empty() ? Edges{Start} : Edges{};
    for (const std::size_t Earlier : Each.After)
      Moved.push_back(Copies[Earlier]);
    Copies.push_back(Flat.size());
    Flat.push_back({Each.Recorded, std::move(Moved)});
  }
  Flat.push_back({Open.Recorded, std::move(Copies)});
  return Flat.size() - 1;
}

Result<Nodes> Topology::flatten() const {
  // Of the nodes whose predecessors are all placed, the one that was added first comes next.
  std::priority_queue<std::size_t, Edges, std::greater<>> Ready;
  std::vector<std::size_t> Unplaced(All.size()), PlacedAt(All.size());
  for (std::size_t Index = 0; Index < All.size(); ++Index)
    if ((Unplaced[Index] = All[Index].Predecessors.size()) == 0)
      Ready.push(Index);

  Nodes Flat;
  std::size_t Placed = 0;
  for (; !Ready.empty(); ++Placed) {
    const std::size_t Index = Ready.top();
    Ready.pop();
    Edges After;
    for (const std::size_t Each : All[Index].Predecessors)
      After.push_back(PlacedAt[Each]);
    PlacedAt[Index] = appendFlat(Flat, All[Index], std::move(After));
    for (const std::size_t Each : All[Index].Successors)
      if (--Unplaced[Each] == 0)
        Ready.push(Each);
  }
  if (Placed != All.size())
    return Status(FALX_ERRC_INVALID, "cannot finalize a graph: its edges form a cycle. Make it "
                                     "without property::graph::no_cycle_check to find the edge.");
  return Flat;
}

} // namespace falx
