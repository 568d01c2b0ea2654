// Single-precision triad, written one element a work-item. argv[1] is the
// element count per array.
#include <sycl/sycl.hpp>

#include <vector>

#include "timing.hpp"

int main(int argc, char **argv) {
  const std::size_t n = bench::size_argument(argc, argv, 1 << 25);
  sycl::queue queue{sycl::property::queue::in_order{}};
  float *a = sycl::malloc_device<float>(n, queue);
  float *b = sycl::malloc_device<float>(n, queue);
  float *c = sycl::malloc_device<float>(n, queue);
  bench::check("allocation", a && b && c, true);
  queue.parallel_for(sycl::range{n}, [=](sycl::id<1> i) {
    b[i] = 1 + i[0] % 7;
    c[i] = 2;
  });

  const double seconds = bench::best_seconds([&] {
    queue.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { a[i] = b[i] + 3 * c[i]; }).wait();
  });
  bench::report("triad_f32", 3 * sizeof(float) * n / seconds * 1e-9, "GB/s");

  std::vector<float> result(n);
  queue.copy(a, result.data(), n).wait();
  for (std::size_t i = 0; i < n; ++i)
    bench::check("triad", result[i], 7 + i % 7);
  for (float *memory : {a, b, c})
    sycl::free(memory, queue);
}
