// Smooths a signal, with a tile in local memory. docs/using/tutorial.md walks through it.
#include <sycl/sycl.hpp>

#include <cstdio>

class average; // Names the kernel.

int main() {
  constexpr std::size_t count = 1024, width = 64;
  sycl::queue queue;
  float *noisy = sycl::malloc_shared<float>(count, queue);
  float *smooth = sycl::malloc_shared<float>(count, queue);
  for (std::size_t i = 0; i < count; ++i)
    noisy[i] = i % 2 == 0 ? 4 : 0;

  queue.submit([&](sycl::handler &group) {
    sycl::local_accessor<float> tile(width, group);
    group.parallel_for<average>(sycl::nd_range<1>(count, width), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_global_id(0), mine = item.get_local_id(0);
      tile[mine] = noisy[i];
      sycl::group_barrier(item.get_group());
      smooth[i] = (tile[mine] + tile[(mine + 1) % width]) / 2;
    });
  });
  queue.wait();

  std::size_t right = 0;
  for (std::size_t i = 0; i < count; ++i)
    right += smooth[i] == 2;
  std::printf("%zu of %zu are right on %s\n", right, count,
              queue.get_device().get_info<sycl::info::device::name>().c_str());
  sycl::free(noisy, queue);
  sycl::free(smooth, queue);
  return right == count ? 0 : 1;
}
