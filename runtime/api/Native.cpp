// The functions of falx/native.h.
#include "runtime/api/Entry.h"
#include "runtime/interop/NativeCommands.h"
#include "runtime/interop/NativeObjects.h"

using namespace falx;

int falx_device_native(const falx_device *device) { return unwrap(device).id(); }

falx_error *falx_device_from_native(falx_backend backend, int native, falx_device **device) {
  return enter([&]() -> Status {
    for (Device *Each : Runtime::current().devices()) {
      if (Each->backend().facts().Platform.backend == backend &&
          falx_device_native(Each) == native) {
        *device = Each;
        return Status::ok();
      }
    }
    return {FALX_ERRC_INVALID, "cannot make a device from " + std::string(backendName(backend)) +
                                   ":" + std::to_string(native) +
                                   ": it is absent or hidden. Run falx-info to list devices."};
  });
}

namespace {
struct KeptForProgram final : ContextAttachment {
  static constexpr Slots Slot = UserSlot;
  std::mutex Mutex;
  std::vector<Owned> Objects;
};
} // namespace

void falx_context_keep(falx_context *context, falx_owned owned) {
  auto &Kept = unwrap(context).attachment<KeptForProgram>();
  const std::lock_guard Lock(Kept.Mutex);
  Kept.Objects.emplace_back(owned);
}

falx_error *falx_device_make_current(falx_device *device, void **context) {
  return enter([&] {
    const Device &Dev = unwrap(device);
    if (Dev.hasLostDriver())
      return Dev.checkDriver();
    NativeHandles *const Handles = Dev.backend().nativeHandles();
    return deliver(Handles ? Handles->makeCurrent(Dev.id()) : Result<void *>(nullptr), context);
  });
}

falx_error *falx_queue_native(falx_queue *queue, void **stream) {
  return enter([&] { return deliver(shareStream(unwrap(queue)), stream); });
}

falx_error *falx_queue_from_native(falx_context *context, void *stream, falx_async_handler handler,
                                   falx_queue **queue) {
  const auto Adopt = [&] {
    Scheduler &Sched = Runtime::current().scheduler();
    return deliver(adoptStream(Sched, unwrap(context), stream, AsyncHandler(handler)), queue);
  };
  return enter(Adopt, handler.owned);
}

falx_error *falx_event_native(falx_event *event, void **native) {
  return enter([&] { return deliver(nativeEvent(unwrap(event)), native); });
}

falx_error *falx_event_from_native(falx_context *context, void *native, falx_event **event) {
  return enter(
      [&] { return adoptEvent(Runtime::current().submitter(), unwrap(context), native, event); });
}

falx_device *falx_interop_device(const falx_interop *interop) { return &interop->Dev; }
void *falx_interop_stream(const falx_interop *interop) { return interop->NativeStream; }

falx_error *falx_interop_memory(const falx_interop *interop, const falx_access *access,
                                void **memory) {
  for (const auto &[Accessor, Data] : interop->Required) {
    if (Accessor == access) {
      *memory = Data;
      return nullptr;
    }
  }
  return toError({FALX_ERRC_INVALID, "cannot give an accessor's native memory: the command group "
                                     "does not require it. Pass it to handler::require."});
}
