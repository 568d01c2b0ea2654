// Kernels written straight on the device builtins, for %device_pass. They compile in a tenth of
// the time that <sycl/sycl.hpp> takes.
#pragma once

#include <sycl/detail/device_builtins.hpp>

using namespace sycl::detail;

/// Defines a kernel whose symbol is "_ZTS" and then the mangled `Name`.
template <typename Name, typename Body>
[[clang::sycl_kernel_entry_point(Name)]] void kernel(Body body) {
  body();
}

inline std::size_t item() { return __falx_global_id(0); }
