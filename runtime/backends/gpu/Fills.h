// Fills with a pattern of any length.
#pragma once

#include "runtime/backends/gpu/Uploads.h"

namespace falx::gpu {

/// `Staging` serves `Stream`. Blocks only for pageable memory.
Status addFill(Driver &Api, Handle Stream, Uploads &Staging, Fill Work);

} // namespace falx::gpu
