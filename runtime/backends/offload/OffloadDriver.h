// LLVM's offload runtime, as a third driver under the GPU back end. docs/using/offload.md has its
// limits.
#pragma once

#include "runtime/backends/gpu/GpuDriver.h"

namespace falx::offload {

gpu::OpenedDriver openDriver();

} // namespace falx::offload
