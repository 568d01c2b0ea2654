// What kernel::ext_oneapi_get_info answers: how a kernel can be launched on a queue.
#pragma once

#include <sycl/info.hpp>
#include <sycl/kernel.hpp>
#include <sycl/queue.hpp>

namespace sycl::ext::oneapi::experimental::info {
namespace kernel_queue_specific {

struct max_work_group_size {
  static std::size_t get(sycl::detail::kernel_in_bundle code, const sycl::queue &to) {
    return code.query(to.get_device(), FALX_KERNEL_MAX_GROUP_SIZE);
  }
};

template <int Dimensions> struct max_work_item_sizes {
  static id<Dimensions> get(sycl::detail::kernel_in_bundle code, const sycl::queue &to) {
    id<Dimensions> sizes =
        to.get_device().get_info<sycl::info::device::max_work_item_sizes<Dimensions>>();
    const std::size_t most = max_work_group_size::get(code, to);
    for (int i = 0; i < Dimensions; ++i)
      sizes[i] = sizes[i] < most ? sizes[i] : most;
    return sizes;
  }
};

/// The most work-groups that a launch with use_root_sync may have.
struct max_num_work_groups {
  template <int D>
  static std::size_t get(sycl::detail::kernel_in_bundle code, const sycl::queue &to,
                         range<D> group_size, std::size_t local_bytes = 0) {
    std::uint64_t groups = 0;
    sycl::detail::check(
        falx_bundle_resident_groups(code.bundle, code.id, sycl::detail::impl::of(to.get_device()),
                                    sycl::detail::checked_size(group_size), local_bytes, &groups));
    return groups;
  }
  static std::size_t get(sycl::detail::kernel_in_bundle code, const sycl::queue &to,
                         std::size_t group_size, std::size_t local_bytes = 0) {
    return get(code, to, range<1>(group_size), local_bytes);
  }
};

/// The earlier name. Without a size, its answer holds for any.
struct max_num_work_group_sync : max_num_work_groups {
  using max_num_work_groups::get;
  template <typename Range = range<1>>
  static std::size_t get(sycl::detail::kernel_in_bundle code, const sycl::queue &to) {
    return get(code, to, Range(max_work_group_size::get(code, to)));
  }
};

struct max_sub_group_size {
  template <int D>
  static std::uint32_t get(sycl::detail::kernel_in_bundle code, const sycl::queue &to, range<D>) {
    return std::uint32_t(code.query(to.get_device(), FALX_KERNEL_SUB_GROUP_SIZE));
  }
};

struct num_sub_groups {
  template <int D>
  static std::uint32_t get(sycl::detail::kernel_in_bundle code, const sycl::queue &to,
                           range<D> group_size) {
    const std::uint32_t width = max_sub_group_size::get(code, to, group_size);
    return std::uint32_t((group_size.size() + width - 1) / width);
  }
};

} // namespace kernel_queue_specific

/// Where the specification has them. Programs use the namespace above.
namespace kernel {
using namespace kernel_queue_specific;
} // namespace kernel

} // namespace sycl::ext::oneapi::experimental::info
