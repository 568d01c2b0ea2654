// The functions of falx/queue.h for queues. Event.cpp has those for events.
#include "runtime/api/Entry.h"
#include "runtime/graphs/Recording.h"
#include "runtime/interop/NativeCommands.h"
#include "runtime/interop/NativeObjects.h"
#include "runtime/support/Versioned.h"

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
    const Status Covered = Runtime::current().submitter().coverNativeWork(Q);
    return Covered.failed() ? Covered : Q.wait();
  });
}

int falx_queue_is_empty(falx_queue *queue) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  return unwrap(queue).isEmpty() && !hasNativeWork(unwrap(queue));
}

/// Fails a submission that no part of the runtime has taken over.
static Status refuse(const falx_command &Given, Status Cause) {
  const Owned Unused(Given.owned);
  return Cause;
}

/// A graph's replay and a native command have work of their own to prepare. They then go through
/// the submitter like all the rest.
static Status run(Queue &Q, const falx_command &Given, falx_event **Handle) {
  const Submitter &Door = Runtime::current().submitter();
  if (Given.kind == FALX_COMMAND_GRAPH) {
    const Owned Graph(Given.owned);
    return unwrap(static_cast<falx_executable *>(Graph.state())).replay(Q, Given, Handle);
  }
  if (isNativeCommand(Given.kind))
    return submitNative(Door, Q, Given, Handle);
  return Door.submit(Q, Given, Handle);
}

static Status runOrRecord(Queue &Q, const falx_command &Given, falx_event **Handle) {
  if (Recording::mayTake(Q, Given)) [[unlikely]] {
    const Result<Ref<Recording>> Graph = Recording::recipientOf(Q, Given);
    if (Graph.failed())
      return refuse(Given, Graph.status());
    if (*Graph)
      return (*Graph)->add(Q, Given, Handle);
  }
  return run(Q, Given, Handle);
}

/// Whether the command has the form of this release, which is all that the layers below know.
static bool isCurrent(const falx_command &Given) {
  if (Given.struct_size != sizeof Given || Given.kind == FALX_COMMAND_KERNEL)
    return false;
  const auto *Launch = static_cast<const falx_launch_command *>(Given.details);
  return Given.kind != FALX_COMMAND_LAUNCH ||
         (Launch->struct_size == sizeof *Launch && Launch->flags == 0);
}

/// Submits a command from the headers of an earlier or a later release.
[[gnu::noinline]] static Status convertAndSubmit(Queue &Q, const falx_command &Foreign,
                                                 falx_event **Handle) {
  falx_command Given = readVersioned(Foreign);
  falx_launch_command Launch;
  if (Given.kind == FALX_COMMAND_KERNEL) {
    Launch = {sizeof Launch, 0, *static_cast<const falx_kernel_command *>(Given.details)};
  } else if (Given.kind == FALX_COMMAND_LAUNCH) {
    const auto &Original = *static_cast<const falx_launch_command *>(Given.details);
    if (Original.struct_size < offsetof(falx_launch_command, kernel) + sizeof Launch.kernel)
      return refuse(Given, {FALX_ERRC_INVALID, "cannot launch a kernel: struct_size is too small. "
                                               "Set it to sizeof(falx_launch_command)."});
    if (Original.flags != 0 || setsUnknownFields(Original))
      return refuse(Given, {FALX_ERRC_FEATURE_NOT_SUPPORTED,
                            "cannot launch a kernel with an option that this libfalx predates. "
                            "Update Falx."});
    Launch = readVersioned(Original);
  } else {
    return runOrRecord(Q, Given, Handle);
  }
  Given.kind = FALX_COMMAND_LAUNCH;
  Given.details = &Launch;
  return runOrRecord(Q, Given, Handle);
}

falx_error *falx_queue_submit(falx_queue *queue, const falx_command *command, falx_event **event) {
  const RuntimeCall Call;
  if (Call.isRefused())
    return toError(refuse(readVersioned(*command), Call.refusal()));
  return toError(isCurrent(*command) ? runOrRecord(unwrap(queue), *command, event)
                                     : convertAndSubmit(unwrap(queue), *command, event));
}
