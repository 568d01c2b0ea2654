// One back end and those of its devices that the program may see.
#pragma once

#include "runtime/devices/Context.h"

struct falx_platform {};

namespace falx {

class Platform : public falx_platform {
public:
  /// `Visible` is not empty. Its devices get ordinals from `FirstOrdinal` on.
  Platform(std::shared_ptr<Backend> Opened, std::span<const DeviceId> Visible,
           unsigned FirstOrdinal, const WarningHandler &Warn);

  Backend &backend() const { return *TheBackend; }
  std::span<falx_device *const> devices() const { return Handles; }
  Context &defaultContext() const { return *Default; }
  /// A context holds memory and loaded code, so it must go before the layers that provide those.
  void releaseDefaultContext() { Default = nullptr; }

private:
  const std::shared_ptr<Backend> TheBackend;
  std::vector<std::unique_ptr<Device>> Devices;
  std::vector<falx_device *> Handles;
  Ref<Context> Default;
};

inline Platform &unwrap(falx_platform *Handle) { return *static_cast<Platform *>(Handle); }
inline const Platform &unwrap(const falx_platform *Handle) {
  return *static_cast<const Platform *>(Handle);
}

} // namespace falx
