#include "runtime/devices/DeviceClock.h"

#include "runtime/support/Time.h"

namespace falx {

/// Two crystals drift apart by up to some tens of microseconds in this time.
static constexpr std::uint64_t CalibrationLifetime = 1'000'000'000;

bool DeviceClock::calibrate() {
  const Result<std::uint64_t> DeviceTime = TheBackend.now(Id);
  const std::uint64_t HostTime = hostTime();
  CalibratedAt = HostTime;
  if (!DeviceTime.failed())
    Offset = *DeviceTime - HostTime;
  return !DeviceTime.failed();
}

bool DeviceClock::isUsable() {
  std::call_once(Started, [this] { Usable = calibrate(); });
  return Usable;
}

std::uint64_t DeviceClock::now() {
  if (!isUsable())
    return hostTime();
  std::uint64_t Last = CalibratedAt;
  const std::uint64_t HostTime = hostTime();
  if (HostTime - Last <= CalibrationLifetime ||
      !CalibratedAt.compare_exchange_strong(Last, HostTime))
    return HostTime + Offset;
  calibrate();
  return hostTime() + Offset;
}

} // namespace falx
