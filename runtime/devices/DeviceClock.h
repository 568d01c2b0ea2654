// The time base of profiling.
#pragma once

#include "runtime/backends/Backend.h"

#include <atomic>
#include <mutex>

namespace falx {

/// Estimates a device's time from the host's clock and a measured offset, so that a submission need
/// not ask the device. The device is first asked when one of these methods is first called.
class DeviceClock {
public:
  DeviceClock(Backend &TheBackend, DeviceId Id) : TheBackend(TheBackend), Id(Id) {}

  /// Nanoseconds on the device's clock, if anything a little early. If that clock is not usable,
  /// nanoseconds on the host's.
  std::uint64_t now();
  /// Whether the device has a clock, so that timed markers can be read.
  bool isUsable();

private:
  bool calibrate();

  Backend &TheBackend;
  const DeviceId Id;
  std::once_flag Started;
  bool Usable = false;
  /// Device time less host time, modulo 2^64.
  std::atomic<std::uint64_t> Offset{0};
  std::atomic<std::uint64_t> CalibratedAt{0};
};

} // namespace falx
