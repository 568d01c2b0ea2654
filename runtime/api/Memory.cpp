// The functions of falx/memory.h.
#include "runtime/api/Entry.h"
#include "runtime/support/Versioned.h"

using namespace falx;

falx_error *falx_usm_allocate(falx_context *context, falx_device *device, falx_usm_kind kind,
                              size_t size, size_t alignment, void **memory) {
  *memory = nullptr;
  return enter([&] {
    UsmTable &Usm = Runtime::current().usm();
    auto *const Dev = static_cast<Device *>(device);
    const Result<void *> Made = Usm.allocate(unwrap(context), Dev, kind, size, alignment);
    // A queue is no sign that a device will be used: programs make many that stay idle.
    if (!Made.failed() && *Made && kind != FALX_USM_HOST)
      Runtime::current().programs().loadEarly(*Dev);
    return deliver(Made, memory);
  });
}

falx_error *falx_usm_free(falx_context *, void *memory) {
  // Destructors free memory, so a process that has given the runtime up must not get an exception.
  const RuntimeCall Call;
  return Call.isRefused() ? nullptr : toError(Runtime::current().usm().free(memory));
}

falx_usm_kind falx_usm_find(falx_context *context, const void *pointer, falx_device **device) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  const std::optional<UsmTable::Allocation> Found = Runtime::current().usm().find(pointer);
  if (!Found || Found->ContextSerial != unwrap(context).serial())
    return FALX_USM_UNKNOWN;
  if (device)
    *device = Found->Block.Kind == FALX_USM_HOST ? unwrap(context).devices().front() : Found->Dev;
  return Found->Block.Kind;
}

falx_error *falx_global_locate(falx_queue *queue, const falx_global_record *global, void **memory) {
  *memory = nullptr;
  return enter([&] {
    const Queue &Q = unwrap(queue);
    return deliver(Runtime::current().globals().locate(*global, Q.context(), Q.device()), memory);
  });
}

falx_error *falx_buffer_create(const falx_buffer_spec *spec, falx_buffer **buffer) {
  const falx_buffer_spec Spec = readVersioned(*spec);
  if (RuntimeCall::isRefused()) {
    const Owned UnusedData(Spec.host_owner), UnusedAllocator(Spec.allocator.owned);
    return toError(RuntimeCall::refusal());
  }
  return enter([&] {
    Runtime &Parts = Runtime::current();
    Result<Ref<Buffer>> Made = Buffer::create(Parts.scheduler(), Parts.liveStorage(), Spec);
    if (!Made.failed())
      *buffer = Made->take();
    return Made.status();
  });
}

falx_error *falx_buffer_create_sub(falx_buffer *parent, size_t offset, size_t size,
                                   falx_buffer **buffer) {
  const ByteRange Whole = unwrap(parent).scope();
  if (offset > Whole.size() || size > Whole.size() - offset)
    return toError({FALX_ERRC_INVALID, "cannot make a sub-buffer of " + std::to_string(size) +
                                           " bytes at offset " + std::to_string(offset) +
                                           ": the buffer has " + std::to_string(Whole.size())});
  const ByteRange Part{Whole.Begin + offset, Whole.Begin + offset + size};
  *buffer = makeRef<Buffer>(unwrap(parent), Part).take();
  return nullptr;
}

// A process that has given the runtime up writes no buffer back, so it can ignore these two.

void falx_buffer_set_final_data(falx_buffer *buffer, falx_final_data destination) {
  if (const RuntimeCall Call; !Call.isRefused())
    return unwrap(buffer).setFinalData(destination);
  const Owned Unused(destination.owned);
}

void falx_buffer_set_write_back(falx_buffer *buffer, int enabled) {
  if (const RuntimeCall Call; !Call.isRefused())
    unwrap(buffer).setWriteBack(enabled != 0);
}

falx_error *falx_access_create(falx_buffer *buffer, const falx_region *region, uint32_t flags,
                               falx_access **access) {
  Buffer &Accessed = unwrap(buffer);
  if (const std::size_t End = boundingRange(*region).End; End > Accessed.scope().size())
    return toError({FALX_ERRC_INVALID, "cannot make an accessor that ends at byte " +
                                           std::to_string(End) + ": the buffer has " +
                                           std::to_string(Accessed.scope().size())});
  *access = makeRef<Access>(Accessed, *region, flags).take();
  return nullptr;
}

falx_error *falx_access_create_host(falx_buffer *buffer, const falx_region *region, uint32_t flags,
                                    falx_access **access, void **data) {
  const CallChain MadeBy = CallChain::capture();
  const RuntimeCall Call;
  if (Call.isRefused())
    return toError(Call.refusal());
  falx_access *Handle = nullptr;
  if (falx_error *Error = falx_access_create(buffer, region, flags, &Handle))
    return Error;
  auto Made = Ref<Access>::adopt(&unwrap(Handle));
  const Status Held = deliver(Made->holdOnHost(unwrap(buffer), MadeBy), data);
  if (!Held.failed())
    *access = Made.take();
  return toError(Held);
}

void *falx_access_task_data(const falx_access *access) { return unwrap(access).taskData(); }
