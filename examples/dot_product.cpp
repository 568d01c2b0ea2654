// A dot product in unified shared memory, with an in-order queue and a reduction.
#include <sycl/sycl.hpp>

#include <cstdio>

int main() try {
  constexpr std::size_t count = 4096;
  sycl::queue queue{sycl::property::queue::in_order{}};
  double *x = sycl::malloc_device<double>(count, queue);
  double *y = sycl::malloc_device<double>(count, queue);
  double *dot = sycl::malloc_shared<double>(1, queue);
  if (!x || !y || !dot) {
    std::fprintf(stderr, "Out of device memory\n");
    return 1;
  }

  queue.parallel_for(count, [=](std::size_t i) { x[i] = static_cast<double>(i); });
  queue.fill(y, 2.0, count);
  auto total =
      sycl::reduction(dot, sycl::plus<>(), sycl::property::reduction::initialize_to_identity{});
  queue.parallel_for(count, total, [=](std::size_t i, auto &sum) { sum += x[i] * y[i]; });
  queue.wait();

  const double result = *dot, expected = count * (count - 1.0);
  std::printf("x . y = %.0f, expected %.0f\n", result, expected);
  for (double *memory : {x, y, dot})
    sycl::free(memory, queue);
  return result == expected ? 0 : 1;
} catch (const sycl::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
