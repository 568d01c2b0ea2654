#include "runtime/devices/Platform.h"

namespace falx {

Platform::Platform(std::shared_ptr<Backend> Opened, std::span<const DeviceId> Visible,
                   unsigned FirstOrdinal, const WarningHandler &Warn)
    : TheBackend(std::move(Opened)) {
  for (const DeviceId Id : Visible) {
    Devices.push_back(std::make_unique<Device>(*this, *TheBackend, Id, FirstOrdinal++, Warn));
    Handles.push_back(Devices.back().get());
  }
  Default = makeRef<Context>(*this, Handles, AsyncHandler());
}

} // namespace falx
