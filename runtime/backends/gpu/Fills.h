// Fills with a pattern of any length.
#pragma once

#include "runtime/backends/gpu/Objects.h"

namespace falx::gpu {

/// Blocks only for pageable memory.
Status addFill(GpuDriver &Driver, GpuStream &Stream, Fill Work);

} // namespace falx::gpu
