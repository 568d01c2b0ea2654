// Turns a launch into calls that a driver accepts.
#pragma once

#include "runtime/backends/gpu/GpuDriver.h"

namespace falx::gpu {

/// Chooses a range kernel's block size. Makes one call, unless the grid passes a driver's limits.
/// `Argument` stands in for the launch's own. `IsCaptured` says that a graph may be recording it.
Status launchInParts(GpuDriver &Driver, Handle Stream, const Launch &Work,
                     std::span<const std::byte> Argument, const falx_device_facts &Device,
                     bool IsCaptured);

} // namespace falx::gpu
