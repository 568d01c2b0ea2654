// The root group's ids and barrier, and the launches that it allows.
// RUN: %falx -O2 --offload-arch=gfx942,sm_90 %s -o %t && %t
#include "check.hpp"

#include <algorithm>

namespace syclex = sycl::ext::oneapi::experimental;
namespace query = syclex::info::kernel_queue_specific;
using syclex::execution_scope;

// Its address comes before the counter's in the kernel's argument.
syclex::device_global<int> step{1};

constexpr int turns = 5;

/// In each turn every work-item takes the value of the one a work-group and a bit further on.
struct rotate {
  int *values;

  void operator()(sycl::nd_item<2> it) const {
    const auto root = syclex::this_work_item::get_root_group<2>();
    const std::size_t self = root.get_local_linear_id(), all = root.get_local_linear_range();
    const bool has_right_ids =
        root.get_id<execution_scope::work_item>() == it.get_global_id() &&
        root.get_range<execution_scope::work_group>() == it.get_group_range() &&
        root.get_linear_id<execution_scope::sub_group>() <
            root.get_linear_range<execution_scope::sub_group>() &&
        root.get_group_range().size() == 1 && root.leader() == (self == 0);
    int held = has_right_ids ? self : -1;
    for (int turn = 0; turn < turns; ++turn) {
      values[self] = held;
      sycl::group_barrier(root);
      held = values[(self + it.get_local_range().size() + step) % all];
      sycl::group_barrier(it.ext_oneapi_get_root_group(), sycl::memory_scope::system);
    }
    values[self] = held;
  }
};

int main(int count, char **arguments) {
  sycl::queue queue;
  const sycl::range<2> size(2, 40);
  const auto kernel =
      sycl::get_kernel_bundle<class synced, sycl::bundle_state::executable>(queue.get_context())
          .get_kernel<class synced>();
  const std::size_t most = kernel.ext_oneapi_get_info<query::max_num_work_groups>(queue, size, 0);
  EXPECT(most >= kernel.ext_oneapi_get_info<query::max_num_work_group_sync>(queue) && most >= 1);
  EXPECT(kernel.ext_oneapi_get_info<query::max_num_work_groups>(queue, size, SIZE_MAX) == 0);
  EXPECT(kernel.ext_oneapi_get_info<query::max_num_work_groups>(queue, size.size(), 0) == most);
  const std::size_t largest = kernel.ext_oneapi_get_info<query::max_work_group_size>(queue);
  EXPECT(kernel.ext_oneapi_get_info<query::max_num_work_groups>(queue, sycl::range(largest + 1)) ==
         0);
  EXPECT(kernel.ext_oneapi_get_info<query::max_work_item_sizes<2>>(queue)[1] == largest);
  EXPECT(kernel.ext_oneapi_get_info<syclex::info::kernel::num_sub_groups>(queue, size) ==
         79 / kernel.ext_oneapi_get_info<query::max_sub_group_size>(queue, size) + 1);
  EXPECT(test::throws(sycl::errc::invalid, [&] {
    kernel.ext_oneapi_get_info<query::max_num_work_groups>(queue, sycl::range(0));
  }));

  // An argument sets a smaller number, for a slow device.
  const std::size_t groups =
      count > 1 ? std::min<std::size_t>(most, std::atoi(arguments[1])) : most;
  int *values = sycl::malloc_shared<int>(groups * size.size(), queue);
  const auto launch = [&](std::size_t how_many) {
    queue.parallel_for<class synced>(sycl::nd_range(size * sycl::range(how_many, 1), size),
                                     syclex::properties{syclex::use_root_sync}, rotate{values});
    queue.wait();
  };
  for (const std::size_t each : {groups, std::size_t(1), (groups + 1) / 2}) {
    launch(each);
    const std::size_t all = each * size.size();
    for (std::size_t i = 0; i < all; ++i)
      EXPECT(values[i] == int((i + turns * (size.size() + 1)) % all));
  }
  EXPECT(test::throws(sycl::errc::nd_range, [&] { launch(most + 1); }));
  EXPECT(test::throws(sycl::errc::invalid,
                      [&] { queue.parallel_for(sycl::nd_range(size, size), rotate{values}); }));
  sycl::free(values, queue);
  std::printf("%zu of %zu work-groups\n", groups, most);
}
