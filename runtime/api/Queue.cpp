// The functions of falx/queue.h for queues. Event.cpp has those for events.
#include "runtime/api/Commands.h"
#include "runtime/api/Entry.h"
#include "runtime/graphs/Recording.h"
#include "runtime/interop/NativeCommands.h"
#include "runtime/interop/NativeObjects.h"

using namespace falx;

static Result<falx_queue *> makeQueue(Context &Ctx, Device &Dev, uint32_t Flags,
                                      AsyncHandler Handler) {
  const auto Refuse = [&](const char *Cause) {
    return Status(FALX_ERRC_INVALID,
                  std::string("cannot make a queue for ") + Dev.facts().name + Cause);
  };
  if (!Ctx.contains(Dev))
    return Refuse(": the context does not hold that device");
  if ((Flags & FALX_QUEUE_PRIORITY_LOW) && (Flags & FALX_QUEUE_PRIORITY_HIGH))
    return Refuse(": it has two priorities. Give it one.");
  Runtime::current().discovery().explainFallback();
  return new falx_queue(
      makeRef<Queue>(Runtime::current().scheduler(), Ctx, Dev, Flags, std::move(Handler)));
}

falx_error *falx_queue_create(falx_context *context, falx_device *device, uint32_t flags,
                              falx_async_handler handler, falx_queue **queue) {
  const auto Make = [&] {
    return deliver(makeQueue(unwrap(context), unwrap(device), flags, AsyncHandler(handler)), queue);
  };
  return enter(Make, handler.owned);
}

falx_context *falx_queue_context(const falx_queue *queue) { return &unwrap(queue).context(); }
falx_device *falx_queue_device(const falx_queue *queue) { return &unwrap(queue).device(); }
uint32_t falx_queue_flags(const falx_queue *queue) { return unwrap(queue).flags(); }

void falx_queue_throw_asynchronous(falx_queue *queue) {
  if (const RuntimeCall Call; !Call.isRefused())
    unwrap(queue).throwAsynchronous();
}

falx_error *falx_queue_wait(falx_queue *queue) {
  return enter([&]() -> Status {
    Queue &Q = unwrap(queue);
    if (Q.isRecording())
      return {FALX_ERRC_INVALID, "cannot wait for a queue that is recording a graph: its commands "
                                 "do not run. Call end_recording first."};
    // A command with no work takes the external event into the queue.
    const Submitter &TheSubmitter = Runtime::current().submitter();
    const Status Covered = Q.hasExternalEvent() ? TheSubmitter.submit(Q, falx_command{}, nullptr)
                                                : TheSubmitter.coverNativeWork(Q);
    return Covered.failed() ? Covered : Q.wait();
  });
}

int falx_queue_is_empty(falx_queue *queue) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  return unwrap(queue).isEmpty() && !hasNativeWork(unwrap(queue));
}

/// A graph's replay and a native command have work of their own to prepare. They then go through
/// the submitter like all the rest.
static Status run(Queue &Q, const falx_command &Given, falx_event **Handle) {
  const Submitter &TheSubmitter = Runtime::current().submitter();
  if (Given.kind == FALX_COMMAND_GRAPH) {
    const Owned Graph(Given.owned);
    return unwrap(static_cast<falx_executable *>(Graph.state())).replay(Q, Given, Handle);
  }
  if (isNativeCommand(Given.kind))
    return submitNative(TheSubmitter, Q, Given, Handle);
  return TheSubmitter.submit(Q, Given, Handle);
}

[[gnu::flatten]] static Status runOrRecord(Queue &Q, const falx_command &Given,
                                           falx_event **Handle) {
  if (Recording::mayTake(Q, Given)) [[unlikely]] {
    const Result<Ref<Recording>> Graph = Recording::recipientOf(Q, Given);
    if (Graph.failed())
      return refuse(Given, Graph.status());
    if (*Graph)
      return (*Graph)->record(Q, Given, Handle);
  }
  return run(Q, Given, Handle);
}

falx_error *falx_queue_submit(falx_queue *queue, const falx_command *command, falx_event **event) {
  const RuntimeCall Call;
  if (Call.isRefused())
    return toError(refuse(*command, Call.refusal()));
  Queue &Q = unwrap(queue);
  if (hasCurrentForm(*command))
    return toError(runOrRecord(Q, *command, event));
  return toError(withCurrentForm(
      *command, [&Q, event](const falx_command &Given) { return runOrRecord(Q, Given, event); }));
}

falx_error *falx_queue_submit_tag(falx_queue *queue, falx_event **event) {
  return enter([&]() -> Status {
    if (unwrap(queue).isRecording())
      return {FALX_ERRC_INVALID, "cannot record a profiling tag: a graph's nodes have no times. "
                                 "Submit a tag before and after the graph's replay."};
    return Runtime::current().submitter().submitTag(unwrap(queue), event);
  });
}

static Status checkInOrder(const Queue &Q, const char *Action) {
  if (Q.isInOrder())
    return Status::ok();
  return {FALX_ERRC_INVALID, std::string(Action) + " of an out-of-order queue. Make the queue with "
                                                   "property::queue::in_order."};
}

falx_error *falx_queue_last_event(falx_queue *queue, falx_event **event) {
  return enter([&] {
    Queue &Q = unwrap(queue);
    Status Checked = checkInOrder(Q, "cannot get the last event");
    if (!Checked.failed()) {
      const Ref<Recording> Graph = Q.isRecording() ? Recording::of(Q) : nullptr;
      *event = (Graph ? Graph->lastEventOf(Q) : Q.lastEvent()).take();
    }
    return Checked;
  });
}

falx_error *falx_queue_set_external_event(falx_queue *queue, falx_event *event) {
  return enter([&]() -> Status {
    Queue &Q = unwrap(queue);
    if (Q.isRecording() || isRecorded(event))
      return {FALX_ERRC_INVALID, "cannot set an external event within the recording of a graph. "
                                 "Pass the event to handler::depends_on."};
    Status Checked = checkInOrder(Q, "cannot set the external event");
    if (!Checked.failed())
      Q.setExternalEvent(event);
    return Checked;
  });
}
