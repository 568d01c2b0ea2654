// sycl_ext_oneapi_clock: counters that a kernel can time itself by.
#pragma once

#include <sycl/detail/device_builtins.hpp>

namespace sycl::ext::oneapi::experimental {

enum class clock_scope { sub_group, work_group, device };

template <clock_scope Scope> std::uint64_t clock() {
  return FALX_DEVICE_OR(sycl::detail::__falx_clock(Scope == clock_scope::device), 0);
}

} // namespace sycl::ext::oneapi::experimental
