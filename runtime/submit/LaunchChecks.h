// Refuses a launch that the device or the kernel cannot run.
#pragma once

#include "runtime/devices/Device.h"

#include <falx/queue.h>

namespace falx {

/// Checks the sizes and the local memory. Returns no grid if there is nothing to run.
Result<std::optional<format::Grid>> shapeLaunch(const falx_kernel_command &Wanted,
                                                const LoadedKernel &Kernel, const Device &Dev);

/// The start of a message about a launch that is refused.
std::string cannotLaunch(const falx_kernel_record &Record);

inline bool usesRootSync(const falx_kernel_record &Record) {
  static_assert(FALX_ASPECT_ROOT_SYNC < 64);
  return (Record.required_aspects >> FALX_ASPECT_ROOT_SYNC & 1) != 0 &&
         Record.kind == FALX_KERNEL_ND_RANGE;
}

} // namespace falx
