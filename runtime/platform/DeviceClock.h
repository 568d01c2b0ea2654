// The time base of profiling.
#pragma once

#include "runtime/backends/Backend.h"

#include <atomic>
#include <mutex>

namespace falx {

/// Tells a device's time from the host's, so that a submission need not ask the device. The device
/// is first asked when one of these methods is first called.
class DeviceClock {
public:
  DeviceClock(Backend &Driver, DeviceId Id) : Driver(Driver), Id(Id) {}

  /// Nanoseconds on the device's clock, erring early. If that is not usable, on the host's.
  std::uint64_t now();
  /// Whether markers tell the time.
  bool isUsable();

private:
  bool calibrate();

  Backend &Driver;
  const DeviceId Id;
  std::once_flag Started;
  bool Usable = false;
  /// Device time less host time, modulo 2^64.
  std::atomic<std::uint64_t> Offset{0};
  std::atomic<std::uint64_t> CalibratedAt{0};
};

/// Nanoseconds on the host's steady clock.
std::uint64_t hostTime();

} // namespace falx
