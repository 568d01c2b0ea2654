// A nanosecond clock, from a driver that only measures between events.
#pragma once

#include "runtime/backends/FreeList.h"
#include "runtime/backends/gpu/GpuDriver.h"

namespace falx::gpu {

/// Serves one device, from any thread.
///
/// Drivers give intervals as float milliseconds, whose steps grow to 250 µs in an hour. So each
/// stamp is measured from a recent one whose time is known.
class Clock {
public:
  struct Stamp {
    Handle Event;
    /// The earlier stamp from which this one will be measured, or null once `Time` is known. The
    /// clock's lock guards both.
    std::shared_ptr<Stamp> Base;
    std::uint64_t Time = 0;
  };

  Clock(GpuDriver &Driver, DeviceId Device) : Driver(Driver), Device(Device) {}
  /// No stamp may be held.
  ~Clock();

  /// Takes a round trip to the device.
  Result<std::uint64_t> now();
  Result<std::shared_ptr<Stamp>> record(Handle Stream);
  /// The stamp's event has fired.
  Result<std::uint64_t> read(const std::shared_ptr<Stamp> &Fired);

private:
  GpuDriver &Driver;
  const DeviceId Device;
  FreeList<Stamp> Stamps;
  std::mutex Lock;
  /// `now` records on this stream, which has no other work.
  Handle OwnStream;
  /// The base of new stamps.
  std::shared_ptr<Stamp> Latest;
};

} // namespace falx::gpu
