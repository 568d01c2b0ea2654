// Reads the parts of an object's records that differ between versions of Falx.
#pragma once

#include <falx/records.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace falx {

/// The kernel's extension in today's layout. What the object does not hold is zero.
inline falx_kernel_extension extensionOf(const falx_kernel_record &Kernel) {
  falx_kernel_extension Known{};
  const falx_module_record &Module = *Kernel.module;
  if (Module.version < 2 || !Module.kernel_extensions)
    return Known;
  const std::size_t Stride = Module.kernel_extensions->struct_size;
  const auto *First = reinterpret_cast<const std::byte *>(Module.kernel_extensions);
  std::memcpy(&Known, First + (&Kernel - Module.kernels) * Stride, std::min(Stride, sizeof Known));
  return Known;
}

} // namespace falx
