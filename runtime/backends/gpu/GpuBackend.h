// The back end that every GPU shares.
#pragma once

#include "runtime/backends/gpu/GpuDriver.h"

namespace falx::gpu {

/// Passes a failure on. Makes no context, stream or event.
Result<std::unique_ptr<Backend>> open(OpenedDriver Driver);

} // namespace falx::gpu
