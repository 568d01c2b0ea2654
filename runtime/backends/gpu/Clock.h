// A nanosecond clock, from a driver that only measures between events.
#pragma once

#include "runtime/backends/Recycler.h"
#include "runtime/backends/gpu/Driver.h"

namespace falx::gpu {

/// Serves one device, from any thread.
///
/// Drivers give intervals as float milliseconds, whose steps grow to 250 µs in an hour. So each
/// stamp is measured from a recent one whose time is known.
class Clock {
public:
  struct Stamp {
    Handle Event;
    /// The clock's lock guards these two. A stamp has a base until its time is known.
    std::shared_ptr<Stamp> Base;
    std::uint64_t Time = 0;
  };

  Clock(Driver &Api, DeviceId Device) : Api(Api), Device(Device) {}
  /// No stamp may be held.
  ~Clock();

  /// Takes a round trip to the device.
  Result<std::uint64_t> now();
  Result<std::shared_ptr<Stamp>> record(Handle Stream);
  /// The stamp's event has fired.
  Result<std::uint64_t> read(const std::shared_ptr<Stamp> &Fired);

private:
  Driver &Api;
  const DeviceId Device;
  Recycler<Stamp> Stamps;
  std::mutex Lock;
  /// A stream with no other work.
  Handle Quiet;
  /// The base of new stamps.
  std::shared_ptr<Stamp> Latest;
};

} // namespace falx::gpu
