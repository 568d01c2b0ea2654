#include "runtime/submit/Submitter.h"

#include "runtime/memory/buffers/AddToGraph.h"
#include "runtime/support/Text.h"

namespace falx {
namespace {

/// Takes a position on the stream, behind all that is there.
class StreamFollower final : public CustomWork {
public:
  StreamFollower(CommandKind Kind, Backend &TheBackend, MarkerId After)
      : CustomWork(Kind), TheBackend(TheBackend), After(After) {}

  Status addTo(Stream &Target) override {
    return After == MarkerId{} ? Status::ok() : TheBackend.orderAfter(Target.id(), After);
  }

private:
  Backend &TheBackend;
  const MarkerId After;
};

/// Whether a command of this kind might start or end without passing through its queue's stream.
bool mayBypassStream(CommandKind Kind) {
  return Kind == CommandKind::Empty || Kind == CommandKind::HostTask;
}

/// Gives a command of a profiling queue its submit time.
void startProfile(DraftCommand &New) {
  DeviceClock &Clock = New->device()->clock();
  New->execution().Times = std::make_unique<Profile>();
  New->times()->Submit = Clock.now();
  // Without a clock on the device, a thread times the command by waiting for it.
  if (!Clock.isUsable())
    New.runOn(Runner::Host);
}

void chooseRunner(DraftCommand &New, const Request &Wanted) {
  if (std::holds_alternative<TaskWork>(New->execution().Job)) {
    New.runOn(Runner::Host);
    New.markWaitsOnUser();
  } else if (Wanted.blocksCaller() && !New->queue()->sharedStream()) {
    // A helper thread makes the blocking call. On a stream that the program shares, the caller has
    // to make it, so that it keeps its place among the program's own work.
    New.runOn(Runner::Host);
  }
}

/// A kernel goes by its own name, and any other command by its kind.
[[gnu::cold]] std::string rangeName(CommandKind Kind, const falx_command &Given) {
  if (Kind != CommandKind::Kernel)
    return kindName(Kind);
  return readableName(static_cast<const falx_launch_command *>(Given.details)->kernel.record->name);
}

} // namespace

void Submitter::followEvent(DraftCommand &New, const falx_event &Given) const {
  assert(!isRecorded(&Given));
  Command &Earlier = unwrap(&Given);
  if (Sched.keepsEdges() && Earlier.queue())
    SchedulerLock(Sched).link(New, Earlier, Reason::Result);
  else if (!Earlier.hasSucceeded())
    New.follow(Earlier, Reason::Result);
}

[[gnu::always_inline]] void Submitter::followEvents(DraftCommand &New,
                                                    const falx_command &Given) const {
  Queue &Q = *New->queue();
  for (const falx_event *Each : std::span(Given.dependencies, Given.dependency_count))
    followEvent(New, *Each);
  if (Q.order().joinsAll(Given))
    for (Ref<Command> &Earlier : Q.unfinishedCommands())
      New.addDependency(std::move(Earlier), Reason::QueueOrder);
}

Status Submitter::submit(Queue &Q, const falx_command &Given, falx_event **Handle,
                         CustomWork *Custom) const {
  const TraceScope Submitting(Sched.tracer(), "submit", "submit");
  Request Wanted(Tables, Q.context(), Q.device(), Given);
  DraftCommand New(Custom ? Custom->Kind : Wanted.kind(), Q);
  const ProfilerRanges::Scope Range(Ranges, [&] { return rangeName(New->kind(), Given); });
  // No other thread may take it up while its work still borrows from the caller.
  New.startAs(CommandState::Claimed);
  Execution &Run = New->execution();
  Run.UserState = Owned(Given.owned);
  Run.Span = Submitting.id();

  if (Q.sharedStream() && mayBypassStream(New->kind()))
    if (Status Covered = coverNativeWork(Q); Covered.failed())
      return Covered;
  if ((Q.isProfiling() || New->kind() == CommandKind::ProfilingTag) && !Q.device().hasLostDriver())
    startProfile(New);
  if (Status Prepared = Wanted.prepare(Run.Job); Prepared.failed())
    return Prepared;
  if (Custom)
    Run.Job = Ref<CustomWork>(Custom);
  chooseRunner(New, Wanted);
  followEvents(New, Given);
  Ref<falx_event> External = Q.hasExternalEvent() ? Q.takeExternalEvent() : nullptr;
  if (External)
    followEvent(New, *External);
  if (Handle)
    New.openEvent();

  const bool IsBarrier = Given.kind == FALX_COMMAND_BARRIER;
  if (Status Added = addToGraph(Sched, New, Wanted.uses(), IsBarrier); Added.failed()) {
    // The program may submit again, and that command must still follow the event.
    if (External && !Q.hasExternalEvent())
      Q.setExternalEvent(std::move(External));
    return Added;
  }
  Wanted.bind(Run.Job);
  Status Refusal = Sched.enqueue(*New);
  if (Handle && !Refusal.failed())
    *Handle = New.takeEvent();
  return Refusal;
}

Status Submitter::followStream(Queue &Q, MarkerId Marker, falx_event **Handle) const {
  return submit(Q, falx_command{}, Handle,
                makeRef<StreamFollower>(CommandKind::Native, Q.device().backend(), Marker).get());
}

Status Submitter::submitTag(Queue &Q, falx_event **Handle) const {
  falx_command Barrier{};
  Barrier.kind = FALX_COMMAND_BARRIER;
  // Having work sends it to a stream even if that is idle, so that the device gives it its time.
  const auto Tag =
      makeRef<StreamFollower>(CommandKind::ProfilingTag, Q.device().backend(), MarkerId{});
  return submit(Q, Barrier, Handle, Tag.get());
}

Status Submitter::coverNativeWork(Queue &Q) const {
  if (!Q.sharedStream() || Q.device().hasLostDriver())
    return Status::ok();
  return followStream(Q, MarkerId{}, nullptr);
}

} // namespace falx
