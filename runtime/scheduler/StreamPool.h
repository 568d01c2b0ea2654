// The streams of one device.
#pragma once

#include "runtime/scheduler/Stream.h"
#include "runtime/support/Atomic.h"

namespace falx {

/// Streams are made on first use and then kept, because a driver takes long to make one.
class StreamPool {
public:
  StreamPool(Device &Dev, KernelLogs &Logs) : Dev(Dev), Logs(Logs) {}
  ~StreamPool();

  Device &device() const { return Dev; }

  /// A stream that nothing else has leased. It is idle, unless `MayBeBusy` and many spare streams
  /// are still at work.
  Result<Stream *> lease(Priority Level, bool MayBeBusy);
  /// The stream may still have work.
  void giveBack(Stream &Leased);

  /// Wraps a stream of the program's, once however often it is asked. It is never a spare.
  Result<Stream *> adopt(void *Native);
  /// A new stream that the pool does not keep. It takes work through Stream::add, and no commands.
  Result<std::unique_ptr<Stream>> create(Priority Level);
  /// A marker that has fired, and that lasts as long as the pool.
  Result<MarkerId> firedMarker();

  /// The streams that are not known to be idle.
  SmallVector<Stream *, 8> busyStreams() { return Busy.list(); }
  /// Whether no stream has work. It asks the driver.
  bool isIdle();
  bool hasStreams();
  /// Lets go of the streams' last commands. No other thread is using the pool.
  void dropTails();

private:
  Stream *takeSpare(Priority Level, bool MayBeBusy);

  Device &Dev;
  KernelLogs &Logs;
  BusyStreams Busy;
  Atomic<MarkerId> Fired{};

  std::mutex Mutex;
  std::vector<std::unique_ptr<Stream>> Streams;
  /// Oldest first.
  std::vector<Stream *> Spare;
};

} // namespace falx
