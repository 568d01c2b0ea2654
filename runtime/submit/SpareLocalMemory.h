// Forgives a kernel that reads a little beyond a local accessor, as Kokkos's team reductions do.
//
// Falx lays accessors out in the order in which they were made, and DPC++ in the order in which the
// kernel holds them. So an accessor that has another behind it there may come last here, where
// NVIDIA GPUs fault on such a read.
#pragma once

#include "runtime/devices/Device.h"

#include <falx/queue.h>

namespace falx {

/// The bytes to add to a valid launch's local memory. They never cost it a resident work-group.
std::uint32_t spareLocalBytes(const falx_kernel_command &Wanted, const LoadedKernel &Kernel,
                              const Device &Dev);

} // namespace falx
