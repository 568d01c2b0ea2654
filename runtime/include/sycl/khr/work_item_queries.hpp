// sycl_khr_work_item_queries: the calling work-item, from anywhere in an nd-range kernel.
#pragma once

#include <sycl/group.hpp>
#include <sycl/version.hpp>

namespace sycl::khr {

template <int Dimensions> nd_item<Dimensions> this_nd_item() {
  return detail::impl::make<nd_item<Dimensions>>();
}
template <int Dimensions> group<Dimensions> this_group() {
  return detail::impl::make<group<Dimensions>>();
}
inline sycl::sub_group this_sub_group() { return detail::impl::make<sycl::sub_group>(); }

} // namespace sycl::khr
