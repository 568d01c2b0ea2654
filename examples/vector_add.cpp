// Adds two vectors on the best device, through buffers and accessors.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

int main() try {
  constexpr std::size_t count = 1000;
  std::vector<float> a(count), b(count), sum(count);
  for (std::size_t i = 0; i < count; ++i) {
    a[i] = static_cast<float>(i);
    b[i] = static_cast<float>(2 * i);
  }

  sycl::queue queue;
  std::printf("Device: %s\n", queue.get_device().get_info<sycl::info::device::name>().c_str());
  {
    sycl::buffer a_buffer{a}, b_buffer{b}, sum_buffer{sum};
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor x{a_buffer, handler, sycl::read_only};
      sycl::accessor y{b_buffer, handler, sycl::read_only};
      sycl::accessor z{sum_buffer, handler, sycl::write_only, sycl::no_init};
      handler.parallel_for(count, [=](sycl::id<1> i) { z[i] = x[i] + y[i]; });
    });
  } // The buffers wait for the kernel and write the result back here.

  for (std::size_t i = 0; i < count; ++i) {
    if (sum[i] != a[i] + b[i]) {
      std::fprintf(stderr, "Wrong: sum[%zu] is %g, not %g\n", i, sum[i], a[i] + b[i]);
      return 1;
    }
  }
  std::printf("All %zu sums are right; the last is %g.\n", count, sum.back());
} catch (const sycl::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
