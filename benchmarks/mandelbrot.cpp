// The Mandelbrot set: a loop that neighbouring work-items leave at different times. argv[1] is the
// side of the image.
#include <sycl/sycl.hpp>

#include <vector>

#include "timing.hpp"

constexpr int limit = 256;

int escape_time(std::size_t row, std::size_t column, float step) {
  const float real = -2.0f + column * step, imaginary = -1.25f + row * step;
  float x = 0, y = 0;
  int count = 0;
  for (; count < limit && x * x + y * y < 4; ++count) {
    const float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  return count;
}

int main(int argc, char **argv) {
  const std::size_t n = bench::size_argument(argc, argv, 1024);
  const float step = 2.5f / n;
  sycl::queue queue{sycl::property::queue::in_order{}};
  int *image = sycl::malloc_device<int>(n * n, queue);
  bench::check("allocation", image != nullptr, true);

  const double seconds = bench::best_seconds([&] {
    queue.parallel_for(sycl::range{n, n}, [=](sycl::id<2> pixel) {
      image[pixel[0] * n + pixel[1]] = escape_time(pixel[0], pixel[1], step);
    });
    queue.wait();
  });
  bench::report("mandelbrot", 1.0 * n * n / seconds * 1e-6, "Mpixels/s");

  // Orbits near the boundary are chaotic, so fused multiply-adds change a few pixels.
  std::vector<int> actual(n * n);
  queue.copy(image, actual.data(), n * n).wait();
  std::size_t different = 0;
  for (std::size_t i = 0; i < n * n; ++i)
    different += actual[i] != escape_time(i / n, i % n, step);
  bench::check("different pixels", different, 0, 0.01 * n * n);
  sycl::free(image, queue);
}
