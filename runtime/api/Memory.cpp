// The functions of falx/memory.h.
#include "runtime/memory/Buffer.h"
#include "runtime/memory/Region.h"
#include "runtime/memory/UsmTable.h"
#include "runtime/platform/Runtime.h"
#include "runtime/scheduler/Queue.h"
#include "runtime/support/Error.h"
#include "runtime/support/Versioned.h"

using namespace falx;

falx_error *falx_usm_allocate(falx_context *context, falx_device *device, falx_usm_kind kind,
                              size_t size, size_t alignment, void **memory) {
  Context &Within = unwrap(context);
  const Result<void *> Made =
      Within.runtime().usm().allocate(Within, static_cast<Device *>(device), kind, size, alignment);
  *memory = Made.failed() ? nullptr : *Made;
  return toError(Made.status());
}

falx_error *falx_usm_free(falx_context *context, void *memory) {
  return toError(unwrap(context).runtime().usm().free(unwrap(context), memory));
}

falx_usm_kind falx_usm_find(falx_context *context, const void *pointer, falx_device **device) {
  const std::optional<UsmTable::Allocation> Found = unwrap(context).runtime().usm().find(pointer);
  if (!Found || Found->ContextSerial != unwrap(context).serial())
    return FALX_USM_UNKNOWN;
  if (device)
    *device = Found->Block.Kind == FALX_USM_HOST ? unwrap(context).devices().front() : Found->Where;
  return Found->Block.Kind;
}

falx_error *falx_global_locate(falx_queue *queue, const falx_global_record *global, void **memory) {
  const Queue &Source = unwrap(queue);
  const Result<void *> Found = Source.context().globals().locate(*global, Source.device());
  *memory = Found.failed() ? nullptr : *Found;
  return toError(Found.status());
}

falx_error *falx_buffer_create(const falx_buffer_spec *spec, falx_buffer **buffer) {
  Result<Ref<Buffer>> Made = Buffer::create(Runtime::current().scheduler(), readVersioned(*spec));
  if (!Made.failed())
    *buffer = Made->take();
  return toError(Made.status());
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

void falx_buffer_set_final_data(falx_buffer *buffer, falx_final_data destination) {
  unwrap(buffer).setFinalData(destination);
}

void falx_buffer_set_write_back(falx_buffer *buffer, int enabled) {
  unwrap(buffer).setWriteBack(enabled != 0);
}

falx_error *falx_access_create(falx_buffer *buffer, const falx_region *region, uint32_t flags,
                               falx_access **access) {
  Buffer &Source = unwrap(buffer);
  if (const std::size_t End = boundingRange(*region).End; End > Source.scope().size())
    return toError({FALX_ERRC_INVALID, "cannot make an accessor that ends at byte " +
                                           std::to_string(End) + ": the buffer has " +
                                           std::to_string(Source.scope().size())});
  *access = makeRef<Access>(Source, *region, flags).take();
  return nullptr;
}

falx_error *falx_access_create_host(falx_buffer *buffer, const falx_region *region, uint32_t flags,
                                    falx_access **access, void **data) {
  falx_access *Handle = nullptr;
  if (falx_error *Error = falx_access_create(buffer, region, flags, &Handle))
    return Error;
  auto Made = Ref<Access>::adopt(&unwrap(Handle));
  const Result<void *> Data = Made->holdOnHost(unwrap(buffer), CallChain::capture());
  if (!Data.failed()) {
    *data = *Data;
    *access = Made.take();
  }
  return toError(Data.status());
}

void *falx_access_task_data(const falx_access *access) {
  return unwrap(access).TaskData.load(std::memory_order_relaxed);
}
