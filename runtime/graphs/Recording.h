// A graph that queues record to.
#pragma once

#include "runtime/graphs/Executable.h"

#include <algorithm>

struct falx_graph : falx::Counted {};

namespace falx {

/// One lock guards all recordings, since a command may bring in any queue through an event.
class Recording final : public falx_graph {
public:
  Recording(const GraphTarget &Target, bool AllowsBuffers);

  /// The graph that the queue records to, or null.
  static Ref<Recording> of(Queue &Q);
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
  Status add(Queue &Q, const falx_command &Given, falx_event **Handle);
  Nodes nodes();

  const GraphTarget Target;

private:
  ~Recording() override;
  /// These need the lock.
  Status enlist(Queue &Q);
  static Ref<Recording> activeOne(const std::function<bool(const Recording &)> &Matches);
  bool hasQueue(const Queue &Q) const;

  const bool AllowsBuffers;
  /// Its events know it by this, and so need not keep it alive.
  const std::uint64_t Serial;
  std::vector<Ref<Queue>> Queues;
  Topology Recorded;
};

inline Recording &unwrap(falx_graph *Handle) { return *static_cast<Recording *>(Handle); }

} // namespace falx
