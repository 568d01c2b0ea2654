// Matrix transpose through 16x16 tiles of local memory, which are written by rows and read by
// columns. argv[1] is the matrix side, rounded up to a tile.
#include <sycl/sycl.hpp>

#include <vector>

#include "timing.hpp"

constexpr std::size_t tile = 16;

int main(int argc, char **argv) {
  const std::size_t n = bench::round_up(bench::size_argument(argc, argv, 4000), tile);
  std::vector<float> matrix(n * n), actual(n * n);
  for (std::size_t i = 0; i < n * n; ++i)
    matrix[i] = bench::noise(i);

  sycl::queue queue{sycl::property::queue::in_order{}};
  float *in = sycl::malloc_device<float>(n * n, queue);
  float *out = sycl::malloc_device<float>(n * n, queue);
  bench::check("allocation", in && out, true);
  queue.copy(matrix.data(), in, n * n);

  const double seconds = bench::best_seconds([&] {
    queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float, 2> staged{{tile, tile + 1}, handler};
      handler.parallel_for(sycl::nd_range<2>{{n, n}, {tile, tile}}, [=](sycl::nd_item<2> item) {
        const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
        const std::size_t top = item.get_group(0) * tile, left = item.get_group(1) * tile;
        staged[y][x] = in[(top + y) * n + left + x];
        sycl::group_barrier(item.get_group());
        out[(left + y) * n + top + x] = staged[x][y];
      });
    });
    queue.wait();
  });
  bench::report("transpose", 2 * sizeof(float) * n * n / seconds * 1e-9, "GB/s");

  queue.copy(out, actual.data(), n * n).wait();
  for (std::size_t row = 0; row < n; ++row)
    for (std::size_t column = 0; column < n; ++column)
      bench::check("element", actual[row * n + column], matrix[column * n + row]);
  sycl::free(in, queue);
  sycl::free(out, queue);
}
