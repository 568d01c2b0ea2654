// sycl_ext_oneapi_work_group_scratch_memory: local memory whose size is a property of the launch.
#pragma once

#include <sycl/detail/device_builtins.hpp>
#include <sycl/ext/oneapi/experimental/properties.hpp>

namespace sycl::ext::oneapi::experimental {

struct work_group_scratch_size {
  using key_t = work_group_scratch_size;
  constexpr work_group_scratch_size(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};
using work_group_scratch_size_key = work_group_scratch_size;
template <> struct is_property_key<work_group_scratch_size> : std::true_type {};
template <> struct is_property_value<work_group_scratch_size> : std::true_type {};

/// The launch puts this before its local accessors.
inline void *get_work_group_scratch_memory() {
  return FALX_DEVICE_OR(sycl::detail::__falx_local_memory(), nullptr);
}

} // namespace sycl::ext::oneapi::experimental
