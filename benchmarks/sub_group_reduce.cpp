// The sum of each row of a matrix: a sub-group strides along the row and then reduces with
// shuffles. argv[1] is the number of rows.
#include <sycl/sycl.hpp>

#include <vector>

#include "timing.hpp"

constexpr int group_size = 64, rows_per_group = 16, width = 128, launches = 20;

int main(int argc, char **argv) {
  const std::size_t n = bench::round_up(bench::size_argument(argc, argv, 1 << 14), rows_per_group);
  std::vector<float> matrix(n * width), actual(n);
  for (std::size_t i = 0; i < n * width; ++i)
    matrix[i] = std::floor(16 * bench::noise(i));

  sycl::queue queue{sycl::property::queue::in_order{}};
  float *in = sycl::malloc_device<float>(n * width, queue);
  float *sums = sycl::malloc_device<float>(n, queue);
  bench::check("allocation", in && sums, true);
  queue.copy(matrix.data(), in, n * width);

  const auto sum_rows = [=](sycl::nd_item<1> item) {
    const sycl::sub_group team = item.get_sub_group();
    const int lane = team.get_local_linear_id(), lanes = team.get_max_local_range()[0];
    const int teams = team.get_group_linear_range();
    for (int own = team.get_group_linear_id(); own < rows_per_group; own += teams) {
      const std::size_t row = item.get_group(0) * rows_per_group + own;
      float sum = 0;
      for (int column = lane; column < width; column += lanes)
        sum += in[row * width + column];
      for (int distance = lanes / 2; distance > 0; distance /= 2)
        sum += sycl::permute_group_by_xor(team, sum, distance);
      if (lane == 0)
        sums[row] = sum;
    }
  };
  const double seconds = bench::best_seconds([&] {
    for (int launch = 0; launch < launches; ++launch)
      queue.parallel_for(sycl::nd_range<1>{n / rows_per_group * group_size, group_size}, sum_rows);
    queue.wait();
  });
  bench::report("sub_group_reduce", 1.0 * launches * n * width / seconds * 1e-6, "Melements/s");

  // Every value is a small integer, so the sums are exact in any order.
  queue.copy(sums, actual.data(), n).wait();
  for (std::size_t row = 0; row < n; ++row) {
    double expected = 0;
    for (int column = 0; column < width; ++column)
      expected += matrix[row * width + column];
    bench::check("sum", actual[row], expected);
  }
  sycl::free(in, queue);
  sycl::free(sums, queue);
}
