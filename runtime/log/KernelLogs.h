// Gives kernels the buffers that they print to, and prints those.
//
// A log is open while its stream's next kernel may use it. Kernels share the open log until
// something is written to it, so a kernel that only holds an assertion costs no memory and no
// marker. The next launch then seals the log, by recording a marker behind its last kernel. A log
// that was sized for a sycl::stream is sealed at once. When the marker has fired, the log is
// printed to its end, emptied and kept as a spare.
#pragma once

#include "runtime/backends/Backend.h"
#include "runtime/support/Fork.h"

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
  Status launch(Backend &BackEnd, DeviceId Device, StreamId Stream, Launch Work,
                std::size_t StreamBytes);

  /// Prints at least all output of the kernels that have finished, and never waits for others.
  /// Aborts the process if one has failed an assertion.
  void drain() {
    if (IsUsed.load(std::memory_order_relaxed))
      printAll();
  }

  /// Prints and frees the logs of a stream, which must be idle.
  void close(Backend &BackEnd, StreamId Stream);

private:
  struct Log;

  /// The parent prints them, and a child cannot read a GPU's pinned memory.
  void forgetParentsLogs();
  void printAll();
  Log *findOpen(Backend &BackEnd, StreamId Stream);
  Result<Log *> open(Backend &BackEnd, DeviceId Device, StreamId Stream, std::size_t Bytes);
  Status seal(Log &Full);

  std::atomic<bool> IsUsed{false};
  std::mutex Lock;
  /// In the order of their first launches.
  std::list<Log> Active;
  std::list<Log> Spare;
  const ForkHooks OnFork;
};

} // namespace falx
