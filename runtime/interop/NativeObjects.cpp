#include "runtime/interop/NativeObjects.h"

#include "runtime/devices/Platform.h"

namespace falx {

static Status checkNative(const Device &Dev) {
  if (Dev.backend().nativeHandles())
    return Dev.checkDriver();
  return {FALX_ERRC_BACKEND_MISMATCH, std::string(Dev.facts().name) +
                                          " has no native streams or events. Use a HIP or CUDA "
                                          "device, or check get_backend() first."};
}

Result<void *> shareStream(Queue &Q) {
  if (Status Usable = checkNative(Q.device()); Usable.failed())
    return Usable;
  const bool IsFirst = !Q.sharedStream();
  const Result<Stream *> Shared = Q.shareStream();
  if (Shared.failed())
    return Shared.status();
  // What the program adds next must follow the copies that helper threads are still making.
  if (Scheduler &Sched = Q.scheduler(); IsFirst && !Stream::isAddingCustomWork())
    for (const Ref<Command> &Each : Sched.pendingCommands(Q))
      if (!Each->waitsOnUser())
        Sched.awaitQuietly(*Each);
  return Q.device().backend().nativeHandles()->nativeStream((*Shared)->id());
}

bool hasNativeWork(Queue &Q) {
  if (!Q.sharedStream() || Q.device().hasLostDriver())
    return false;
  // A failure is left for whoever waits.
  const Result<bool> Idle = Q.device().backend().isIdle(Q.sharedStream()->id());
  return !Idle.failed() && !*Idle;
}

/// The null stream belongs to the calling thread's current device.
static Result<Device *> ownerOfStream(Context &Ctx, void *Native) {
  const Result<DeviceId> Id = Ctx.platform().backend().nativeHandles()->deviceOfStream(Native);
  if (Id.failed())
    return Id.status();
  for (falx_device *Each : Ctx.devices())
    if (unwrap(Each).id() == *Id)
      return &unwrap(Each);
  return Status(FALX_ERRC_INVALID, "cannot make a queue from a stream of device " +
                                       std::to_string(*Id) +
                                       ": the context does not hold that device");
}

Result<falx_queue *> adoptStream(Scheduler &Sched, Context &Ctx, void *Native,
                                 AsyncHandler Handler) {
  if (Status Usable = checkNative(unwrap(Ctx.devices().front())); Usable.failed())
    return Usable;
  // The value of both hipStreamPerThread and CU_STREAM_PER_THREAD.
  if (reinterpret_cast<std::uintptr_t>(Native) == 2)
    return Status(FALX_ERRC_INVALID, "cannot make a queue from the per-thread stream: any thread "
                                     "may launch a queue's work. Create a stream for it.");
  const Result<Device *> Dev = ownerOfStream(Ctx, Native);
  if (Dev.failed())
    return Dev.status();
  const Result<Stream *> Adopted = Sched.streams(**Dev).adopt(Native);
  if (Adopted.failed())
    return Adopted.status();
  auto Made = makeRef<Queue>(Sched, Ctx, **Dev, FALX_QUEUE_IN_ORDER, std::move(Handler));
  Made->borrowStream(**Adopted);
  return new falx_queue(std::move(Made));
}

/// A complete command's own stream may be busy with later work, or gone. Any marker that has fired
/// says the same of it.
static Result<MarkerId> markerFor(Command &Settled) {
  if (Settled.isKnownComplete())
    return Settled.queue()->scheduler().streams(*Settled.device()).firedMarker();
  const Result<CommandMarker> Own = Settled.stream()->markerOf(Settled);
  return Own.failed() ? Own.status() : Result<MarkerId>(Own->Id);
}

Result<void *> nativeEvent(Command &Subject) {
  if (!Subject.queue())
    return Status(FALX_ERRC_INVALID, "cannot give a native event: the event is of no command that "
                                     "runs. Use one that an executing queue returned.");
  Status Outcome = checkNative(*Subject.device());
  if (!Outcome.failed() && !Subject.isSettled())
    Outcome = Subject.queue()->scheduler().await(Subject);
  if (Outcome.failed())
    return Outcome;
  const Result<MarkerId> Marker = markerFor(Subject);
  if (Marker.failed())
    return Marker.status();
  return Subject.device()->backend().nativeHandles()->nativeMarker(*Marker);
}

Status adoptEvent(const Submitter &TheSubmitter, Context &Ctx, void *Native, falx_event **Handle) {
  Device &First = unwrap(Ctx.devices().front());
  if (Status Usable = checkNative(First); Usable.failed())
    return Usable;
  if (!Native)
    return {FALX_ERRC_INVALID, "cannot make an event from a null handle. Create and record one."};
  // Any device's stream can wait for the event. Choosing the current device starts no new one.
  const Result<Device *> Current = ownerOfStream(Ctx, nullptr);
  Device &Dev = Current.failed() ? First : **Current;
  const Result<MarkerId> Marker = Dev.backend().nativeHandles()->adoptMarker(Dev.id(), Native);
  if (Marker.failed())
    return Marker.status();
  // A sycl::event has a queue, so this one gets a queue to itself.
  const auto Own = makeRef<falx_queue>(
      makeRef<Queue>(TheSubmitter.scheduler(), Ctx, Dev, FALX_QUEUE_IN_ORDER, AsyncHandler()));
  Status Outcome = TheSubmitter.followStream(*Own->Subject, *Marker, Handle);
  Dev.backend().release(*Marker);
  return Outcome;
}

} // namespace falx
