// The one way in for every command that runs on a queue.
#pragma once

#include "runtime/submit/Request.h"
#include "runtime/trace/ProfilerRanges.h"

namespace falx {

/// Turns work into a command of the graph, and starts it on its way. A submission has three steps:
///   1. A Request checks the description and prepares the work. Nothing shared changes.
///   2. addToGraph gives the command its place in its queue and among its buffers' users.
///   3. Scheduler::enqueue puts it on a stream, or parks it.
class Submitter {
public:
  /// `Ranges` may be null.
  Submitter(Scheduler &Sched, const Lookups &Tables, const ProfilerRanges *Ranges)
      : Sched(Sched), Tables(Tables), Ranges(Ranges) {}

  /// As falx_queue_submit, for a queue that is not recording. A kernel comes as
  /// FALX_COMMAND_LAUNCH. Native commands and graphs come as FALX_COMMAND_NONE, with their work in
  /// `Custom`.
  Status submit(Queue &Q, const falx_command &Given, falx_event **Handle,
                CustomWork *Custom = nullptr) const;

  /// A command that ends once `Marker`, unless it is zero, has fired and the work that is on the
  /// queue's stream is done.
  Status followStream(Queue &Q, MarkerId Marker, falx_event **Handle) const;
  /// If the program holds the queue's stream, makes the queue's later commands and waits cover what
  /// the program has put there.
  Status coverNativeWork(Queue &Q) const;

  /// As falx_queue_submit_tag, for a queue that is not recording.
  Status submitTag(Queue &Q, falx_event **Handle) const;

  Scheduler &scheduler() const { return Sched; }
  const Lookups &lookups() const { return Tables; }

private:
  void followEvent(DraftCommand &New, const falx_event &Earlier) const;
  void followEvents(DraftCommand &New, const falx_command &Given) const;

  Scheduler &Sched;
  const Lookups Tables;
  const ProfilerRanges *const Ranges;
};

} // namespace falx
