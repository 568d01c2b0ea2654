// sycl_ext_oneapi_num_compute_units and sycl_ext_oneapi_max_work_group_query.
#pragma once

#include <sycl/info.hpp>

namespace sycl::ext::oneapi {

namespace info::device {
struct num_compute_units {
  using return_type = std::size_t;
  static return_type get(const sycl::device &subject) {
    return subject.get_info<sycl::info::device::max_compute_units>();
  }
};
} // namespace info::device

namespace experimental::info::device {
struct max_global_work_groups : khr::info::device::max_work_group_range_size {};

/// A launch may be larger, since Falx splits it to suit the driver. Programs keep this in an int.
template <int Dimensions> struct max_work_groups {
  using return_type = id<Dimensions>;
  static return_type get(const sycl::device &) { return return_type() + INT32_MAX; }
};
} // namespace experimental::info::device

} // namespace sycl::ext::oneapi
