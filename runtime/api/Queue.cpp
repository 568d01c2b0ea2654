// The functions of falx/queue.h.
#include "runtime/scheduler/Queue.h"
#include "runtime/graphs/Routing.h"
#include "runtime/interop/NativeCommands.h"
#include "runtime/scheduler/Submit.h"
#include "runtime/support/Versioned.h"
#include "runtime/trace/Tracer.h"

using namespace falx;

falx_error *falx_queue_create(falx_context *context, falx_device *device, uint32_t flags,
                              falx_async_handler handler, falx_queue **queue) {
  AsyncHandler Handler(handler);
  Device &Where = unwrap(device);
  const auto Refuse = [&](falx_errc Code, const char *Cause) {
    return toError({Code, std::string("cannot make a queue for ") + Where.facts().name + Cause});
  };
  if (!unwrap(context).contains(Where))
    return Refuse(FALX_ERRC_INVALID, ": the context does not hold that device");
  if ((flags & FALX_QUEUE_PRIORITY_LOW) && (flags & FALX_QUEUE_PRIORITY_HIGH))
    return Refuse(FALX_ERRC_INVALID, ": it has two priorities. Give it one.");
  *queue = new falx_queue(makeRef<Queue>(unwrap(context), Where, flags, std::move(Handler)));
  return nullptr;
}

falx_context *falx_queue_context(const falx_queue *queue) { return &unwrap(queue).context(); }
falx_device *falx_queue_device(const falx_queue *queue) { return &unwrap(queue).device(); }
uint32_t falx_queue_flags(const falx_queue *queue) { return unwrap(queue).flags(); }
void falx_queue_throw_asynchronous(falx_queue *queue) { unwrap(queue).throwAsynchronous(); }

falx_error *falx_queue_wait(falx_queue *queue) {
  const Status Prepared = prepareWait(unwrap(queue));
  return toError(Prepared.failed() ? Prepared : unwrap(queue).wait());
}

int falx_queue_is_empty(falx_queue *queue) {
  return unwrap(queue).isEmpty() && !hasNativeWork(unwrap(queue));
}

falx_error *falx_queue_submit(falx_queue *queue, const falx_command *command, falx_event **event) {
  return toError(submitOrRecord(unwrap(queue), readVersioned(*command), event));
}

void falx_event_create(falx_event **event) {
  const auto Nothing = makeRef<Command>(CommandKind::Empty, nullptr, 0);
  Nothing->State.store(CommandState::Finished, std::memory_order_relaxed);
  *event = Nothing->Handle.share().take();
}

falx_error *falx_event_wait(falx_event *event) {
  if (isRecorded(event))
    return toError({FALX_ERRC_INVALID, "cannot wait for a recorded command: it runs only in its "
                                       "graph's replays. Wait for the event of one of those."});
  Command &Awaited = unwrap(event);
  if (!Awaited.Source)
    return nullptr;
  Scheduler &Owner = Awaited.Source->scheduler();
  const TraceScope Waiting(Owner.tracer(), "wait", "wait for an event");
  const Status Outcome = Owner.await(Awaited);
  Owner.afterWait();
  return toError(Outcome);
}

falx_event_state falx_event_status(falx_event *event) {
  Command &Subject = unwrap(event);
  if (!Subject.Source)
    return isRecorded(event) ? FALX_EVENT_RECORDED : FALX_EVENT_COMPLETE;
  Scheduler &Owner = Subject.Source->scheduler();
  if (Owner.poll(Subject)) {
    Owner.afterWait();
    return FALX_EVENT_COMPLETE;
  }
  return Subject.HasStarted.load(std::memory_order_relaxed) || Subject.isSettled()
             ? FALX_EVENT_RUNNING
             : FALX_EVENT_SUBMITTED;
}

falx_device *falx_event_device(const falx_event *event) { return unwrap(event).Where; }

/// The commands of the user's that `Subject` follows, directly or through a connect command.
static std::vector<Ref<Command>> waitList(Command &Subject) {
  std::vector<Ref<Command>> Found;
  if (!Subject.tryHoldDependencies())
    return Found;
  for (const Dependency &Each : Subject.dependencies()) {
    if (Each.On->Kind == CommandKind::Connect)
      std::ranges::move(waitList(*Each.On), std::back_inserter(Found));
    else if (Each.On->Source)
      Found.push_back(Each.On);
  }
  Subject.releaseDependencies();
  return Found;
}

void falx_event_throw_asynchronous(falx_event *event) {
  Command &Subject = unwrap(event);
  for (const Ref<Command> &Earlier : waitList(Subject))
    Earlier->Source->throwAsynchronous();
  if (Subject.Source)
    Subject.Source->throwAsynchronous();
}

void falx_event_wait_list(falx_event *event, void (*visit)(void *state, falx_event *each),
                          void *state) {
  for (const Ref<Command> &Earlier : waitList(unwrap(event)))
    visit(state, Earlier->Handle.share().get());
}

static Result<std::uint64_t> profiledTime(Command &Subject, falx_event_moment Moment) {
  if (!Subject.Source)
    return Status(FALX_ERRC_INVALID,
                  "Profiling information is unavailable as the event has no associated queue.");
  if (!Subject.Source->isProfiling())
    return Status(FALX_ERRC_INVALID,
                  "Profiling information is unavailable as the queue associated with the event "
                  "does not have the 'enable_profiling' property.");
  const Profile &Times = *Subject.Times;
  if (Times.First && Moment != FALX_MOMENT_END)
    return profiledTime(*Times.First, Moment);
  if (Moment == FALX_MOMENT_SUBMIT)
    return Times.Submit;
  if (Status Awaited = Subject.Source->scheduler().await(Subject); Awaited.failed())
    return Awaited;

  Result<std::uint64_t> Start = Times.Start, End = Times.End;
  if (Times.EndMarker != MarkerId{}) {
    if (Subject.Where->hasLostDriver())
      return Subject.Where->checkDriver();
    Start = Subject.Where->backend().firedAt(Times.StartMarker);
    End = Subject.Where->backend().firedAt(Times.EndMarker);
    if (Start.failed() || End.failed())
      return Start.failed() ? Start : End;
  }
  // The submit time is an estimate. Where it is late, the command moves and keeps its length.
  const std::uint64_t Length = std::max(*Start, *End) - *Start;
  return std::max(*Start, Times.Submit) + (Moment == FALX_MOMENT_END ? Length : 0);
}

falx_error *falx_event_time(falx_event *event, falx_event_moment moment, uint64_t *nanoseconds) {
  const Result<std::uint64_t> Time = profiledTime(unwrap(event), moment);
  if (!Time.failed())
    *nanoseconds = *Time;
  return toError(Time.status());
}
