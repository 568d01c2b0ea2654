// The nodes of a graph that is being built, and the edges between them.
#pragma once

#include "runtime/graphs/RecordedCommand.h"

#include <map>

namespace falx {

/// Indices of nodes.
using Edges = std::vector<std::size_t>;

/// A node of a finalized graph.
struct Node {
  Ref<RecordedCommand> Recorded;
  /// All are earlier nodes, so running the nodes in their order respects every edge.
  Edges After;
};
using Nodes = std::vector<Node>;

/// A node as the program sees it. It may have an edge from a later one.
struct OpenNode {
  falx_node_type Type = FALX_NODE_EMPTY;
  Ref<RecordedCommand> Recorded;
  /// If the command replays a graph, that graph's nodes.
  Nodes Inner = {};
  Edges Predecessors = {}, Successors = {};
};

/// Finds the edges that queues and buffers imply, by the scheduler's own rules.
///
/// For each node it makes a token: a command that never runs. It puts the token through a
/// QueueOrder and through BufferOrders of its own, just as a submission does, and reads off its
/// dependencies.
class Topology {
public:
  /// `Serial` names the graph in its tokens.
  Topology(const GraphTarget &Target, std::uint64_t Serial) : Target(Target), Serial(Serial) {}

  /// Adds the node of `Given`, which follows `After` as well as the command's events. `Q` is the
  /// queue that recorded it, if one did. Returns the token that the command's event is to stand
  /// for.
  Ref<Command> add(OpenNode New, const falx_command &Given, Edges After, Queue *Q);
  /// Does nothing if the edge is there already.
  void addEdge(std::size_t From, std::size_t To);

  const std::vector<OpenNode> &nodes() const { return All; }
  /// Whether edges lead from the one node to the other.
  bool reaches(std::size_t From, std::size_t To) const;
  /// The token of the last command that an in-order queue recorded, or null.
  Command *lastOf(const Queue &Q) const;

  /// The nodes in an order that respects the edges, and with each replay of a graph replaced by
  /// that graph's nodes. Fails if there is a cycle.
  Result<Nodes> flatten() const;

private:
  struct RecordedQueue {
    explicit RecordedQueue(Queue &Q) : Held(&Q), Order(Q.isInOrder(), /*KeepsEdges=*/true) {}

    /// Keeps another queue from getting the same address.
    Ref<Queue> Held;
    QueueOrder Order;
    /// What a running queue would call unfinished: the nodes that no barrier has joined yet.
    Edges Unjoined;
  };

  void order(DraftCommand &Token, const OpenNode &New, RecordedQueue *InQueue);

  const GraphTarget &Target;
  const std::uint64_t Serial;
  std::vector<OpenNode> All;
  std::map<const Queue *, RecordedQueue> Queues;
  std::map<const Storage *, BufferOrder> Buffers;
};

} // namespace falx
