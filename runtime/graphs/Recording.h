// A graph that queues record to.
#pragma once

#include "runtime/graphs/Executable.h"

struct falx_graph : falx::Counted {};

namespace falx {

/// One lock guards all recordings, since a command may bring in any queue through an event.
class Recording final : public falx_graph {
public:
  Recording(Context &Within, Device &Where, bool AllowsBuffers);

  /// The graph that the queue records to, or null.
  static Ref<Recording> of(Queue &Source);
  /// The graph that takes the command, or null if it is to run. A queue starts to record when one
  /// of its commands depends on a recorded event.
  static Result<Ref<Recording>> recipientOf(Queue &Source, const falx_command &Given);

  Status begin(Queue &Source);
  /// Null is every queue.
  Status end(Queue *Source);
  /// As falx_queue_submit.
  Status add(Queue &Source, const falx_command &Given, falx_event **Handle);
  Nodes nodes();

  /// As for RecordedCommand::check.
  const Ref<Queue> Planner;

private:
  ~Recording() override;
  /// These need the lock.
  Status enlist(Queue &Source);
  static Ref<Recording> activeOne(const std::function<bool(const Recording &)> &Matches);
  bool hasQueue(const Queue &Source) const;

  const bool AllowsBuffers;
  /// Its events know it by this, and so need not keep it alive.
  const std::uint64_t Serial;
  std::vector<Ref<Queue>> Queues;
  Topology Recorded;
};

inline Recording &unwrap(falx_graph *Handle) { return *static_cast<Recording *>(Handle); }

} // namespace falx
