// The functions of falx/native.h.
#include "runtime/interop/NativeCommands.h"
#include "runtime/platform/DeviceFilter.h"
#include "runtime/platform/Runtime.h"

#include <algorithm>

using namespace falx;

static Status checkNative(const Device &Where) {
  if (hasNativeStreams(Where))
    return Where.checkDriver();
  return {FALX_ERRC_BACKEND_MISMATCH, std::string(Where.facts().name) +
                                          " has no native streams or events. Use a HIP or CUDA "
                                          "device, or check get_backend() first."};
}

/// Gives the value to the caller of the C ABI.
template <typename T> static falx_error *deliver(const Result<T> &Outcome, T *Into) {
  if (!Outcome.failed())
    *Into = *Outcome;
  return toError(Outcome.status());
}

int falx_device_native(const falx_device *device) { return unwrap(device).id(); }

falx_error *falx_device_from_native(falx_backend backend, int native, falx_device **device) {
  for (Device *Each : Runtime::current().devices()) {
    if (Each->backend().facts().Platform.backend == backend && falx_device_native(Each) == native) {
      *device = Each;
      return nullptr;
    }
  }
  return toError(
      {FALX_ERRC_INVALID, "cannot make a device from " + std::string(backendName(backend)) + ":" +
                              std::to_string(native) +
                              ": it is absent or hidden. Run falx-info to list devices."});
}

falx_error *falx_device_make_current(falx_device *device, void **context) {
  const Device &Where = unwrap(device);
  if (Where.hasLostDriver())
    return toError(Where.checkDriver());
  NativeHandles *const Handles = Where.backend().nativeHandles();
  return deliver(Handles ? Handles->makeCurrent(Where.id()) : Result<void *>(nullptr), context);
}

static Result<void *> shareStream(Queue &Source) {
  if (Status Usable = checkNative(Source.device()); Usable.failed())
    return Usable;
  const bool IsFirst = !Source.sharedStream();
  const Result<Stream *> Lane = Source.shareStream();
  if (Lane.failed())
    return Lane.status();
  // What the program adds next must follow the copies that helper threads are still making.
  if (Scheduler &Owner = Source.scheduler(); IsFirst && !isInNativeCommand())
    for (const Ref<Command> &Each : Owner.pendingCommands(Source))
      if (!Each->waitsOnUser())
        Owner.awaitQuietly(*Each);
  return Source.device().backend().nativeHandles()->nativeStream((*Lane)->id());
}

falx_error *falx_queue_native(falx_queue *queue, void **stream) {
  return deliver(shareStream(unwrap(queue)), stream);
}

/// The null stream belongs to the calling thread's current device.
static Result<Device *> ownerOfStream(Context &Within, void *Native) {
  const Result<DeviceId> Id = Within.platform().backend().nativeHandles()->deviceOfStream(Native);
  if (Id.failed())
    return Id.status();
  for (falx_device *Each : Within.devices())
    if (unwrap(Each).id() == *Id)
      return &unwrap(Each);
  return Status(FALX_ERRC_INVALID, "cannot make a queue from a stream of device " +
                                       std::to_string(*Id) +
                                       ": the context does not hold that device");
}

static Result<falx_queue *> adoptStream(Context &Within, void *Native, AsyncHandler Handler) {
  if (Status Usable = checkNative(unwrap(Within.devices().front())); Usable.failed())
    return Usable;
  // The value of both hipStreamPerThread and CU_STREAM_PER_THREAD.
  if (reinterpret_cast<std::uintptr_t>(Native) == 2)
    return Status(FALX_ERRC_INVALID, "cannot make a queue from the per-thread stream: any thread "
                                     "may launch a queue's work. Create a stream for it.");
  const Result<Device *> Where = ownerOfStream(Within, Native);
  if (Where.failed())
    return Where.status();
  const Result<Stream *> Lane = Within.runtime().scheduler().streams(**Where).adopt(Native);
  if (Lane.failed())
    return Lane.status();
  auto Made = makeRef<Queue>(Within, **Where, FALX_QUEUE_IN_ORDER, std::move(Handler));
  Made->borrowStream(**Lane);
  return new falx_queue(std::move(Made));
}

falx_error *falx_queue_from_native(falx_context *context, void *stream, falx_async_handler handler,
                                   falx_queue **queue) {
  return deliver(adoptStream(unwrap(context), stream, AsyncHandler(handler)), queue);
}

/// A fired marker for a complete command, whose own stream may be busy, or gone.
static Result<MarkerId> standIn(Command &Complete) {
  struct Kept {
    Stream &Lane;
    MarkerId Marker;
    ~Kept() { Lane.release(Marker); }
  };
  StreamPool &Pool = Complete.Source->scheduler().streams(*Complete.Where);
  static std::mutex Attaching;
  const std::lock_guard Lock(Attaching);
  if (!Complete.Attachment.state()) {
    const Result<Stream *> Idle = Pool.lease(Priority::Normal, /*MayBeBusy=*/false);
    if (Idle.failed())
      return Idle.status();
    const Result<MarkerId> Made = Complete.Where->backend().record((*Idle)->id(), /*Timed=*/false);
    Pool.giveBack(**Idle);
    if (Made.failed())
      return Made;
    Complete.Attachment =
        Owned({new Kept{**Idle, *Made}, [](void *Old) { delete static_cast<Kept *>(Old); }});
  }
  return static_cast<Kept *>(Complete.Attachment.state())->Marker;
}

static Result<void *> nativeEvent(Command &Subject) {
  if (!Subject.Source)
    return Status(FALX_ERRC_INVALID, "cannot give a native event: the event is of no command that "
                                     "runs. Use one that an executing queue returned.");
  Status Outcome = checkNative(*Subject.Where);
  if (!Outcome.failed() && !Subject.isSettled())
    Outcome = Subject.Source->scheduler().await(Subject);
  if (Outcome.failed())
    return Outcome;
  Backend &Driver = Subject.Where->backend();
  NativeHandles &Handles = *Driver.nativeHandles();
  if (!Subject.isKnownComplete()) {
    const Result<Placement> Place = Subject.Place.Lane->marked(Subject);
    return Place.failed() ? Place.status() : Result<void *>(Handles.nativeMarker(Place->Marker));
  }
  const Result<MarkerId> Marker = standIn(Subject);
  Outcome = Marker.failed() ? Marker.status() : Driver.wait(*Marker);
  return Outcome.failed() ? Outcome : Result<void *>(Handles.nativeMarker(*Marker));
}

falx_error *falx_event_native(falx_event *event, void **native) {
  return deliver(nativeEvent(unwrap(event)), native);
}

static Status adoptEvent(Context &Within, void *Native, falx_event **Handle) {
  Device &First = unwrap(Within.devices().front());
  if (Status Usable = checkNative(First); Usable.failed())
    return Usable;
  if (!Native)
    return {FALX_ERRC_INVALID, "cannot make an event from a null handle. Create and record one."};
  // Any device's stream can wait for the event. The current one is in use already.
  const Result<Device *> Current = ownerOfStream(Within, nullptr);
  Device &Where = Current.failed() ? First : **Current;
  const Result<MarkerId> Marker = Where.backend().nativeHandles()->adoptMarker(Where.id(), Native);
  if (Marker.failed())
    return Marker.status();
  const auto Carrier =
      makeRef<falx_queue>(makeRef<Queue>(Within, Where, FALX_QUEUE_IN_ORDER, AsyncHandler()));
  Status Outcome = followMarker(*Carrier->Subject, *Marker, Handle);
  Where.backend().release(*Marker);
  return Outcome;
}

falx_error *falx_event_from_native(falx_context *context, void *native, falx_event **event) {
  return toError(adoptEvent(unwrap(context), native, event));
}

falx_device *falx_interop_device(const falx_interop *interop) { return &interop->Where; }
void *falx_interop_stream(const falx_interop *interop) { return interop->Stream; }

falx_error *falx_interop_memory(const falx_interop *interop, const falx_access *access,
                                void **memory) {
  if (std::ranges::none_of(interop->Required,
                           [&](const Ref<Access> &Each) { return Each.get() == access; }))
    return toError({FALX_ERRC_INVALID, "cannot give an accessor's native memory: the command group "
                                       "does not require it. Pass it to handler::require."});
  *memory = falx_access_task_data(access);
  return nullptr;
}
