// One device. It lives as long as its platform.
#pragma once

#include "runtime/devices/DeviceClock.h"
#include "runtime/devices/MemoryPool.h"

#include <mutex>
#include <set>

struct falx_device {};

namespace falx {

class Platform;

/// Why a driver must no longer be called.
enum class DriverLoss : std::uint8_t { None, Exit, Fork };

/// Making a device calls no driver: the back end makes its context when it is first used.
class Device : public falx_device {
public:
  Device(Platform &Owner, Backend &TheBackend, DeviceId Id, unsigned Ordinal,
         const WarningHandler &Warn);

  Platform &platform() const { return Owner; }
  Backend &backend() const { return TheBackend; }
  /// The index within the back end, which a device filter does not change.
  DeviceId id() const { return Id; }
  /// The index among all of the runtime's devices, for tables with a row for each.
  unsigned ordinal() const { return Ordinal; }
  const falx_device_facts &facts() const { return Facts; }

  bool has(falx_aspect Aspect) const;
  Result<std::uint64_t> query(falx_query Question) const;

  PeerSupport peerSupport(const Device &Peer) const;
  /// As falx_device_set_peer_access.
  Status setPeerAccess(const Device &Peer, bool Enabled);

  /// True after the exit hook, when the driver may be torn down, and in the child of a fork.
  bool hasLostDriver() const { return Loss.load(std::memory_order_relaxed) != DriverLoss::None; }
  void leaveDriver(DriverLoss Cause);
  /// A failure that says so if the driver is lost.
  Status checkDriver() const { return hasLostDriver() ? lostDriverError() : Status::ok(); }

  MemoryPool &memory() const { return Memory; }
  DeviceClock &clock() const { return Clock; }

private:
  Status lostDriverError() const;

  Platform &Owner;
  Backend &TheBackend;
  const DeviceId Id;
  const unsigned Ordinal;
  const falx_device_facts &Facts;
  std::atomic<DriverLoss> Loss{DriverLoss::None};
  std::mutex PeersLock;
  /// Those for which the program has enabled access.
  std::set<const Device *> EnabledPeers;
  mutable DeviceClock Clock;
  mutable MemoryPool Memory;
};

inline Device &unwrap(falx_device *Handle) { return *static_cast<Device *>(Handle); }
inline const Device &unwrap(const falx_device *Handle) {
  return *static_cast<const Device *>(Handle);
}

/// The name of the sycl::aspect, for messages.
const char *aspectName(falx_aspect Aspect);

} // namespace falx
