// Recorded commands, and the edges between them.
#pragma once

#include "runtime/graphs/RecordedCommand.h"

#include <map>

namespace falx {

/// Indices of nodes.
using Edges = std::vector<std::size_t>;

struct Node {
  Ref<RecordedCommand> Recorded;
  /// All are earlier nodes, so the order of recording agrees with every edge.
  Edges After;
};
using Nodes = std::vector<Node>;

/// Finds the edges that queues and buffers imply, by the scheduler's own rules.
///
/// For each node it makes a token: a command that never runs. It puts the token through a
/// QueueOrder and through BufferOrders of its own, just as a submission does, and reads off its
/// dependencies.
class Topology {
public:
  /// `Serial` names the graph in its tokens.
  Topology(const GraphTarget &Target, std::uint64_t Serial) : Target(Target), Serial(Serial) {}

  /// Adds `Recorded`, the record of `Given`. If that replays a graph, `Inner` has that graph's
  /// nodes. Returns the token that the command's event is to stand for.
  Ref<Command> add(Queue &Q, const falx_command &Given, const Ref<RecordedCommand> &Recorded,
                   const Nodes &Inner);
  const Nodes &nodes() const { return All; }

private:
  struct RecordedQueue {
    explicit RecordedQueue(Queue &Q) : Held(&Q), Order(Q.isInOrder(), /*KeepsEdges=*/true) {}

    /// Keeps another queue from getting the same address.
    Ref<Queue> Held;
    QueueOrder Order;
    /// What a running queue would call unfinished: the nodes that no barrier has joined yet.
    Edges Unjoined;
  };

  Ref<Command> append(const Ref<RecordedCommand> &Recorded, Edges After,
                      RecordedQueue *InQueue = nullptr, bool IsBarrier = false);

  const GraphTarget &Target;
  const std::uint64_t Serial;
  Nodes All;
  std::map<const Queue *, RecordedQueue> Queues;
  std::map<const Storage *, BufferOrder> Buffers;
};

} // namespace falx
