// A log that lies in device memory, for GPUs whose atomics may not reach host memory.
//
// Kernels reserve room in a log with an atomic addition. Without PCIe atomics, many AMD GPUs
// silently skip an atomic on host memory. There the kernels get a log in device memory, and the log
// in host memory becomes a mirror of it. A copy of the log's counters follows each kernel on its
// stream. When those show that there is something to print, `fetch` copies it to the mirror.
#pragma once

#include "format/Log.h"
#include "runtime/backends/Backend.h"

namespace falx {

/// Calls of `launch` are serialized, as are those of the other methods. The two groups may overlap,
/// except that no kernel uses the log during `noteEmptied` and `release`.
class DeviceLog {
public:
  static bool isNeededOn(const falx_device_facts &Device);

  /// `Mirror` is an empty log in pinned memory, which outlives this one.
  static Result<std::unique_ptr<DeviceLog>> make(Backend &BackEnd, DeviceId Device,
                                                 format::LogHeader &Mirror);

  /// Launches the kernel with this log.
  Status launch(StreamId Stream, Launch Work);
  /// Whether no kernel that has finished wrote to the log.
  bool isUntouched() const;
  /// Copies to the mirror what the finished kernels wrote. It waits for that copy alone.
  void fetch();
  /// The mirror has been emptied, so the next launch empties the log.
  void noteEmptied();
  /// Gives everything back to the driver, which the destructor does not call.
  void release();

private:
  /// The start of a format::LogHeader.
  struct Counters {
    std::uint64_t Capacity, Reserved, Dropped, Failures;
  };

  DeviceLog(Backend &BackEnd, DeviceId Device, format::LogHeader &Mirror);

  Status clear(StreamId Stream);
  Status copyToMirror(std::size_t Offset, std::size_t Bytes);
  CopySide onDevice(std::size_t Offset) const;

  Backend &BackEnd;
  const DeviceId Device;
  format::LogHeader &Mirror;
  const std::uint64_t Capacity;
  void *Memory = nullptr;
  /// In pinned memory: the counters as they were after the latest kernel that has finished.
  Counters *Latest = nullptr;
  /// Carries the copies to the mirror, so that they wait for no kernel. Made when first needed.
  StreamId FetchStream{};
  /// The bytes of entries that the mirror has.
  std::uint64_t Fetched = 0;
  /// The bytes that must be zeroed before the next launch.
  std::size_t BytesToClear;
};

} // namespace falx
