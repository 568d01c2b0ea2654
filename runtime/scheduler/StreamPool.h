// The streams of one device.
#pragma once

#include "runtime/scheduler/Stream.h"

namespace falx {

/// Streams are made on first use and then kept, because a driver takes long to make one.
class StreamPool {
public:
  explicit StreamPool(Device &Where) : Where(Where) {}

  /// A stream that nothing else has leased. It is idle unless `MayBeBusy` and many are not.
  Result<Stream *> lease(Priority Level, bool MayBeBusy);
  /// The stream may still have work.
  void giveBack(Stream &Leased);

  /// Wraps a stream of the program's, once however often it is asked. It is never a spare.
  Result<Stream *> adopt(void *Native);

  SmallVector<Stream *, 16> all();

private:
  Stream *takeSpare(Priority Level, bool MayBeBusy);

  Device &Where;
  std::mutex Mutex;
  std::vector<std::unique_ptr<Stream>> Streams;
  /// Oldest first.
  std::vector<Stream *> Spare;
};

} // namespace falx
