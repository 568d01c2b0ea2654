// Recorded commands, and the edges between them.
#pragma once

#include "runtime/graphs/RecordedCommand.h"

#include <map>

namespace falx {

/// Indices of nodes.
using Edges = std::vector<std::size_t>;

struct Node {
  Ref<RecordedCommand> What;
  /// All are earlier nodes, so the order of recording agrees with every edge.
  Edges After;
};
using Nodes = std::vector<Node>;

/// Draws the edges that queues and buffers imply, as the scheduler would.
class Topology {
public:
  /// Adds `What`, the record of `Given`, whose events stand for the nodes `After`. If it replays a
  /// graph, `Inner` has that graph's nodes. Returns the node that its own event stands for.
  std::size_t add(Queue &Source, const falx_command &Given, Edges After,
                  const Ref<RecordedCommand> &What, const Nodes &Inner);
  const Nodes &nodes() const { return All; }

private:
  struct QueueOrder {
    Ref<Queue> Held;
    /// What every later command follows, if anything.
    Edges Gate;
    /// What the next barrier without events follows.
    Edges Unjoined;
  };
  /// A buffer's sub-buffers count as the whole of it.
  struct Users {
    Edges Writer, Readers;
  };

  std::size_t append(const Ref<RecordedCommand> &What, Edges After);

  Nodes All;
  std::map<const Queue *, QueueOrder> Queues;
  std::map<const Storage *, Users> Buffers;
};

} // namespace falx
