#include "runtime/log/DeviceLog.h"

#include "runtime/backends/Common.h"

#include <algorithm>
#include <atomic>

namespace falx {

static constexpr std::size_t HeaderBytes = sizeof(format::LogHeader);

static std::uint64_t observe(std::uint64_t &Counter) {
  return std::atomic_ref(Counter).load(std::memory_order_acquire);
}

// NVIDIA GPUs do such an atomic themselves, which is enough while the host only reads.
bool DeviceLog::isNeededOn(const falx_device_facts &Device) {
  return Device.vendor_id == AmdGpuVendor &&
         !(Device.aspects & aspectBits({FALX_ASPECT_USM_ATOMIC_HOST_ALLOCATIONS}));
}

DeviceLog::DeviceLog(Backend &BackEnd, DeviceId Device, format::LogHeader &Mirror)
    : BackEnd(BackEnd), Device(Device), Mirror(Mirror), Capacity(Mirror.Capacity),
      BytesToClear(HeaderBytes + Capacity) {
  static_assert(sizeof(Counters) == offsetof(format::LogHeader, Assertion));
}

Result<std::unique_ptr<DeviceLog>> DeviceLog::make(Backend &BackEnd, DeviceId Device,
                                                   format::LogHeader &Mirror) {
  std::unique_ptr<DeviceLog> Made(new DeviceLog(BackEnd, Device, Mirror));
  const Result<void *> Pinned = BackEnd.allocate(Device, FALX_USM_HOST, sizeof(Counters));
  if (Pinned.failed())
    return Pinned.status();
  Made->Latest = new (*Pinned) Counters{};
  const Result<void *> Memory =
      BackEnd.allocate(Device, FALX_USM_DEVICE, HeaderBytes + Made->Capacity);
  if (Memory.failed()) {
    Made->release();
    return Memory.status();
  }
  Made->Memory = *Memory;
  return Made;
}

CopySide DeviceLog::onDevice(std::size_t Offset) const {
  return {static_cast<std::byte *>(Memory) + Offset, FALX_USM_DEVICE, Device};
}

Status DeviceLog::clear(StreamId Stream) {
  constexpr std::byte Zero[1] = {};
  Status Outcome = BackEnd.fill(Stream, {onDevice(0), BytesToClear, Zero});
  if (!Outcome.failed())
    Outcome = BackEnd.fill(Stream, {onDevice(offsetof(format::LogHeader, Capacity)),
                                    sizeof Capacity, std::as_bytes(std::span(&Capacity, 1))});
  if (!Outcome.failed())
    BytesToClear = 0;
  return Outcome;
}

Status DeviceLog::launch(StreamId Stream, Launch Work) {
  Work.Shape.Log = Memory;
  Status Outcome = BytesToClear != 0 ? clear(Stream) : Status::ok();
  if (!Outcome.failed())
    Outcome = BackEnd.launch(Stream, Work);
  if (!Outcome.failed())
    Outcome = BackEnd.copy(Stream, {{Latest, FALX_USM_HOST, Device}, onDevice(0), sizeof *Latest});
  return Outcome;
}

bool DeviceLog::isUntouched() const {
  return observe(Latest->Reserved) == 0 && observe(Latest->Failures) == 0;
}

Status DeviceLog::copyToMirror(std::size_t Offset, std::size_t Bytes) {
  if (FetchStream == StreamId{}) {
    // Streams of one priority share hardware queues, where this one would wait for long kernels.
    const Result<StreamId> Made = BackEnd.createStream(Device, Priority::High);
    if (Made.failed())
      return Made.status();
    FetchStream = *Made;
  }
  const CopySide To{reinterpret_cast<std::byte *>(&Mirror) + Offset, FALX_USM_HOST, Device};
  const Status Copied = BackEnd.copy(FetchStream, {To, onDevice(Offset), Bytes});
  return Copied.failed() ? Copied : BackEnd.synchronize(FetchStream);
}

// If a copy fails, the device is lost, and the wait that led here reports that.
void DeviceLog::fetch() {
  const bool HasFailed = observe(Latest->Failures) != 0;
  const std::uint64_t Written = std::min(observe(Latest->Reserved), Capacity);
  if (Written > Fetched && !copyToMirror(HeaderBytes + Fetched, Written - Fetched).failed())
    Mirror.Reserved = Fetched = Written;
  Mirror.Dropped = observe(Latest->Dropped);
  if (HasFailed)
    (void)copyToMirror(offsetof(format::LogHeader, Assertion), sizeof Mirror.Assertion);
}

void DeviceLog::noteEmptied() {
  BytesToClear = std::max(BytesToClear, HeaderBytes + std::min(Latest->Reserved, Capacity));
  *Latest = {};
  Fetched = 0;
}

void DeviceLog::release() {
  if (FetchStream != StreamId{})
    (void)BackEnd.destroyStream(FetchStream);
  if (Memory)
    (void)BackEnd.deallocate(Device, FALX_USM_DEVICE, Memory, HeaderBytes + Capacity);
  (void)BackEnd.deallocate(Device, FALX_USM_HOST, Latest, sizeof *Latest);
}

} // namespace falx
