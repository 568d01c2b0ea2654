// The functions of falx/queue.h for events.
#include "runtime/api/Entry.h"

#include <algorithm>

using namespace falx;

void falx_event_create(falx_event **event) {
  DraftCommand Nothing(CommandKind::Empty, nullptr, 0);
  Nothing.startAs(CommandState::Finished);
  Nothing.openEvent();
  *event = Nothing.takeEvent();
}

falx_error *falx_event_wait(falx_event *event) {
  if (isRecorded(event))
    return toError({FALX_ERRC_INVALID, "cannot wait for a recorded command: it runs only in its "
                                       "graph's replays. Wait for the event of one of those."});
  Command &Awaited = unwrap(event);
  if (!Awaited.queue())
    return nullptr;
  return enter([&] {
    Scheduler &Sched = Awaited.queue()->scheduler();
    const TraceScope Waiting(Sched.tracer(), "wait", "wait for an event");
    Status Outcome = Sched.await(Awaited);
    Sched.afterWait();
    return Outcome;
  });
}

falx_event_state falx_event_status(falx_event *event) {
  Command &Subject = unwrap(event);
  if (!Subject.queue())
    return isRecorded(event) ? FALX_EVENT_RECORDED : FALX_EVENT_COMPLETE;
  const RuntimeCall Call;
  Call.abortIfRefused();
  Scheduler &Sched = Subject.queue()->scheduler();
  if (Sched.poll(Subject)) {
    Sched.afterWait();
    return FALX_EVENT_COMPLETE;
  }
  return Subject.hasStarted() || Subject.isSettled() ? FALX_EVENT_RUNNING : FALX_EVENT_SUBMITTED;
}

falx_device *falx_event_device(const falx_event *event) { return unwrap(event).device(); }

/// The commands of the user's that `Subject` follows, directly or through a connect command.
static std::vector<Ref<Command>> waitList(Command &Subject) {
  std::vector<Ref<Command>> Found;
  if (RuntimeCall::isRefused() || !Subject.tryHoldDependencies())
    return Found;
  for (const Dependency &Each : Subject.dependencies()) {
    if (Each.On->kind() == CommandKind::Connect)
      std::ranges::move(waitList(*Each.On), std::back_inserter(Found));
    else if (Each.On->queue())
      Found.push_back(Each.On);
  }
  Subject.releaseDependencies();
  return Found;
}

void falx_event_throw_asynchronous(falx_event *event) {
  const RuntimeCall Call;
  Command &Subject = unwrap(event);
  for (const Ref<Command> &Earlier : waitList(Subject))
    Earlier->queue()->throwAsynchronous();
  if (Subject.queue() && !Call.isRefused())
    Subject.queue()->throwAsynchronous();
}

void falx_event_wait_list(falx_event *event, void (*visit)(void *state, falx_event *each),
                          void *state) {
  const RuntimeCall Call;
  for (const Ref<Command> &Earlier : waitList(unwrap(event)))
    visit(state, Earlier->event().share().get());
}

static Result<std::uint64_t> profiledTime(Command &Subject, falx_event_moment Moment) {
  if (!Subject.queue())
    return Status(FALX_ERRC_INVALID,
                  "Profiling information is unavailable as the event has no associated queue.");
  const bool IsTag = Subject.kind() == CommandKind::ProfilingTag;
  if (!Subject.queue()->isProfiling() && !IsTag)
    return Status(FALX_ERRC_INVALID,
                  "Profiling information is unavailable as the queue associated with the event "
                  "does not have the 'enable_profiling' property.");
  const Profile &Times = *Subject.times();
  if (Times.ReplayStart && Moment != FALX_MOMENT_END)
    return profiledTime(*Times.ReplayStart, Moment);
  if (Moment == FALX_MOMENT_SUBMIT && !IsTag)
    return Times.Submit;
  if (Status Awaited = Subject.queue()->scheduler().await(Subject); Awaited.failed())
    return Awaited;

  Result<std::uint64_t> Start = Times.Start, End = Times.End;
  if (Times.EndMarker != MarkerId{}) {
    Device &Dev = *Subject.device();
    if (Dev.hasLostDriver())
      return Dev.checkDriver();
    Start = Dev.backend().firedAt(Times.StartMarker);
    End = Dev.backend().firedAt(Times.EndMarker);
    if (Start.failed() || End.failed())
      return Start.failed() ? Start : End;
  }
  if (IsTag)
    return Start;
  // The submit time is an estimate from the host's clock. If it has come out later than the start,
  // the start and the end are both moved, so that the command keeps its length.
  const std::uint64_t Length = std::max(*Start, *End) - *Start;
  return std::max(*Start, Times.Submit) + (Moment == FALX_MOMENT_END ? Length : 0);
}

falx_error *falx_event_time(falx_event *event, falx_event_moment moment, uint64_t *nanoseconds) {
  return enter([&] { return deliver(profiledTime(unwrap(event), moment), nanoseconds); });
}
