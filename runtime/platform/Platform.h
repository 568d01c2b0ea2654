// Platforms and devices. They live as long as their runtime.
#pragma once

#include "runtime/backends/Backend.h"
#include "runtime/support/Counted.h"

#include <vector>

struct falx_platform {};
struct falx_device {};

namespace falx {

class Context;
class DeviceClock;
class MemoryPool;
class Platform;
class Runtime;

/// Making a device calls no driver: the back end makes its context when it is first used.
class Device : public falx_device {
public:
  Device(Platform &Owner, DeviceId Id, unsigned Ordinal);
  ~Device();

  Platform &platform() const { return Owner; }
  Backend &backend() const { return Driver; }
  /// The index within the back end, which a device filter does not change.
  DeviceId id() const { return Id; }
  /// The index among all of the runtime's devices, for tables with a row for each.
  unsigned ordinal() const { return Ordinal; }
  const falx_device_facts &facts() const { return Facts; }

  bool has(falx_aspect Aspect) const;
  Result<std::uint64_t> query(falx_query Question) const;

  /// Set by the exit hook, after which the driver may be torn down and must not be called.
  bool hasLostDriver() const { return LostDriver.load(std::memory_order_relaxed); }
  void leaveDriver();
  /// A failure that says so if the driver is lost.
  Status checkDriver() const { return hasLostDriver() ? lostDriverError() : Status::ok(); }

  MemoryPool &memory() const { return *Memory; }
  DeviceClock &clock() const { return *Clock; }

private:
  Status lostDriverError() const;

  Platform &Owner;
  Backend &Driver;
  const DeviceId Id;
  const unsigned Ordinal;
  const falx_device_facts &Facts;
  std::atomic<bool> LostDriver{false};
  std::unique_ptr<MemoryPool> Memory;
  std::unique_ptr<DeviceClock> Clock;
};

/// One back end and those of its devices that the program may see.
class Platform : public falx_platform {
public:
  /// `Visible` is not empty. Its devices get ordinals from `FirstOrdinal` on.
  Platform(Runtime &Owner, std::unique_ptr<Backend> Driver, std::span<const DeviceId> Visible,
           unsigned FirstOrdinal);
  ~Platform();

  Runtime &runtime() const { return Owner; }
  Backend &backend() const { return *Driver; }
  std::span<falx_device *const> devices() const { return Handles; }
  Context &defaultContext() const { return *Default; }
  /// Contexts must go before the loaded code does, and that before the back end.
  void releaseDefaultContext();

private:
  Runtime &Owner;
  std::unique_ptr<Backend> Driver;
  std::vector<std::unique_ptr<Device>> Devices;
  std::vector<falx_device *> Handles;
  Ref<Context> Default;
};

inline Platform &unwrap(falx_platform *Handle) { return *static_cast<Platform *>(Handle); }
inline Device &unwrap(falx_device *Handle) { return *static_cast<Device *>(Handle); }
inline const Platform &unwrap(const falx_platform *Handle) {
  return *static_cast<const Platform *>(Handle);
}
inline const Device &unwrap(const falx_device *Handle) {
  return *static_cast<const Device *>(Handle);
}

/// The name of the sycl::aspect, for messages.
const char *aspectName(falx_aspect Aspect);

} // namespace falx
