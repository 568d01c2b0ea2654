// A 3x3x3 convolution with int indices that are clamped at the faces of the volume. argv[1] is the
// side of the volume.
#include <sycl/sycl.hpp>

#include <array>
#include <vector>

#include "timing.hpp"

using filter = std::array<float, 27>;

float convolve(const float *volume, int n, const filter &weights, int z, int y, int x) {
  const auto inside = [n](int index) { return std::min(std::max(index, 0), n - 1); };
  float sum = 0;
  for (int dz = -1; dz <= 1; ++dz)
    for (int dy = -1; dy <= 1; ++dy)
      for (int dx = -1; dx <= 1; ++dx)
        sum += weights[9 * dz + 3 * dy + dx + 13] *
               volume[(inside(z + dz) * n + inside(y + dy)) * n + inside(x + dx)];
  return sum;
}

int main(int argc, char **argv) {
  const std::size_t n = bench::size_argument(argc, argv, 200), cells = n * n * n;
  std::vector<float> volume(cells), actual(cells);
  for (std::size_t i = 0; i < cells; ++i)
    volume[i] = std::floor(16 * bench::noise(i));
  filter weights;
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] = std::floor(8 * bench::noise(cells + i)) - 4;

  sycl::queue queue{sycl::property::queue::in_order{}};
  float *in = sycl::malloc_device<float>(cells, queue);
  float *out = sycl::malloc_device<float>(cells, queue);
  bench::check("allocation", in && out, true);
  queue.copy(volume.data(), in, cells);

  const double seconds = bench::best_seconds([&] {
    queue.parallel_for(sycl::range{n, n, n}, [=](sycl::item<3> cell) {
      out[cell.get_linear_id()] = convolve(in, n, weights, cell[0], cell[1], cell[2]);
    });
    queue.wait();
  });
  bench::report("convolution_3d", cells / seconds * 1e-6, "Mcells/s");

  // Every value is a small integer, so the sums are exact.
  queue.copy(out, actual.data(), cells).wait();
  for (std::size_t i = 0; i < cells; ++i)
    bench::check("cell", actual[i],
                 convolve(volume.data(), n, weights, i / n / n, i / n % n, i % n));
  sycl::free(in, queue);
  sycl::free(out, queue);
}
