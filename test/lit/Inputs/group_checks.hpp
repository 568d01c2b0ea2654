// Runs a kernel in which each work-item checks its own results.
#pragma once

#include "check.hpp"

#include <initializer_list>

/// Keeps, in the variable `failed`, the line of a check that failed.
#define CHECK(...) (failed = (__VA_ARGS__) ? failed : __LINE__)

namespace test {

/// Runs `body(item, failed)` in two work-groups of each of `sizes`, with sub-groups of `Width`.
/// Does nothing on a device that has no such sub-groups.
template <int Width, typename Body>
void check_items(sycl::queue &queue, std::initializer_list<int> sizes, Body body) {
  bool is_offered = false;
  for (const std::size_t each : queue.get_device().get_info<sycl::info::device::sub_group_sizes>())
    is_offered |= each == Width;
  if (!is_offered)
    return;
  for (const int size : sizes) {
    int *failures = sycl::malloc_shared<int>(2 * size, queue);
    queue.fill(failures, -1, 2 * size).wait();
    const auto kernel = [=](sycl::nd_item<1> it) [[sycl::reqd_sub_group_size(Width)]] {
      int failed = 0;
      body(it, failed);
      failures[it.get_global_id(0)] = failed;
    };
    queue.parallel_for(sycl::nd_range<1>(2 * size, size), kernel).wait();
    for (int i = 0; i < 2 * size; ++i) {
      if (failures[i] != 0)
        std::fprintf(stderr, "line %d: work-item %d, groups of %d, sub-groups of %d\n", failures[i],
                     i, size, Width);
      EXPECT(failures[i] == 0);
    }
    sycl::free(failures, queue);
  }
}

} // namespace test
