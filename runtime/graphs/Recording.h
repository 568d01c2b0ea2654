// A graph that is being built, by queues that record to it or node by node.
#pragma once

#include "runtime/graphs/Executable.h"

#include <algorithm>

struct falx_graph : falx::Counted {};

namespace falx {

/// One lock guards all recordings, since a command may bring in any queue through an event.
class Recording final : public falx_graph {
public:
  /// `Flags` is a set of falx_graph_flag.
  Recording(const GraphTarget &Target, std::uint32_t Flags);

  /// The graph that the queue records to, or null.
  static Ref<Recording> of(Queue &Q);
  /// The graph that has the node of a recorded event, unless that has been destroyed.
  static Ref<Recording> of(const RecordedNode &Node);
  /// Whether recipientOf can give anything but null. It takes no lock.
  static bool mayTake(const Queue &Q, const falx_command &Given) {
    return Q.isRecording() ||
           std::any_of(Given.dependencies, Given.dependencies + Given.dependency_count, isRecorded);
  }
  /// The graph that takes the command, or null if it is to run. A queue starts to record when one
  /// of its commands depends on a recorded event.
  static Result<Ref<Recording>> recipientOf(Queue &Q, const falx_command &Given);

  Status begin(Queue &Q);
  /// Null is every queue.
  Status end(Queue *Q);
  /// As falx_queue_submit.
  Status record(Queue &Q, const falx_command &Given, falx_event **Handle);
  /// The event of the last command that an in-order queue recorded here, or null.
  Ref<Event> lastEventOf(const Queue &Q);

  /// As falx_graph_add and falx_graph_add_edge.
  Result<std::size_t> add(const falx_command &Given, Edges After, bool AfterLeaves);
  Status addEdge(std::size_t From, std::size_t To);

  /// Calls `Read` with the nodes, under the lock.
  void read(const std::function<void(const std::vector<OpenNode> &)> &Read);
  /// Topology::flatten
  Result<Nodes> flatten();

  const GraphTarget Target;

private:
  ~Recording() override;
  Result<OpenNode> makeNode(const falx_command &Given) const;
  Status checkEvents(const falx_command &Given) const;
  /// These need the lock.
  Status enlist(Queue &Q);
  static Ref<Recording> find(std::uint64_t Serial);

  const std::uint32_t Flags;
  /// Its events know it by this, and so need not keep it alive.
  const std::uint64_t Serial;
  std::vector<Ref<Queue>> Queues;
  Topology Built;
};

inline Recording &unwrap(falx_graph *Handle) { return *static_cast<Recording *>(Handle); }

} // namespace falx
