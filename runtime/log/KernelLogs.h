// Gives kernels the buffers that they print to, and prints those.
//
// The kernels of a stream share one log until something is written to it, so a kernel that only
// holds an assertion costs no memory and no marker. A log that has been written to, or that was
// sized for a sycl::stream, is sealed with a marker, and is used again once that has fired.
#pragma once

#include "runtime/backends/Backend.h"

#include <atomic>
#include <list>
#include <mutex>

namespace falx {

/// Any thread may call any method. Its lock is a leaf: no other is taken under it but the back
/// end's and stdout's.
class KernelLogs {
public:
  KernelLogs();
  /// Calls no driver, so the logs of a stream that was never closed stay allocated.
  ~KernelLogs();

  /// Backend::launch for a kernel that has format::UsesLog, serialized as that is. `StreamBytes`
  /// is the number of characters that the kernel's sycl::stream objects may print.
  Status launch(Backend &Driver, DeviceId Device, StreamId Stream, Launch Work,
                std::size_t StreamBytes);

  /// Prints at least all output of the kernels that have finished, and never waits for others.
  /// Aborts the process if one has failed an assertion.
  void drain() {
    if (IsUsed.load(std::memory_order_relaxed))
      printAll();
  }

  /// Prints and frees the logs of a stream, which must be idle.
  void close(Backend &Driver, StreamId Stream);

private:
  struct Log;

  void printAll();
  Log *findOpen(Backend &Driver, StreamId Stream);
  Result<Log *> open(Backend &Driver, DeviceId Device, StreamId Stream, std::size_t Bytes);
  Status seal(Log &Full);

  std::atomic<bool> IsUsed{false};
  std::mutex Lock;
  /// In the order of their first launches.
  std::list<Log> Active;
  std::list<Log> Spare;
};

} // namespace falx
