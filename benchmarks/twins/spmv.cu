// Twin of ../spmv.cpp.
#include "gpu.hpp"

__global__ void multiply(float *y, const int *start, const int *column, const float *entry,
                         const float *x, std::size_t n) {
  if (const std::size_t row = gpu::thread(); row < n) {
    float sum = 0;
    for (int k = start[row]; k < start[row + 1]; ++k)
      sum += entry[k] * x[column[k]];
    y[row] = sum;
  }
}

int main(int argc, char **argv) {
  const std::size_t n = bench::size_argument(argc, argv, 1 << 18);
  std::vector<int> starts{0}, columns;
  std::vector<float> entries, input(n);
  for (std::size_t row = 0; row < n; ++row) {
    input[row] = row % 5;
    for (int left = 1 + 32 * bench::noise(row); left > 0; --left) {
      columns.push_back((row + static_cast<int>(2048 * bench::noise(n + columns.size()))) % n);
      entries.push_back(1 + left % 3);
    }
    starts.push_back(columns.size());
  }
  const int *start = gpu::upload(starts), *column = gpu::upload(columns);
  float *entry = gpu::upload(entries), *x = gpu::upload(input), *y = gpu::allocate<float>(n);
  const double seconds = gpu::best_seconds(
      [&] { multiply<<<gpu::blocks(n), gpu::block>>>(y, start, column, entry, x, n); });
  bench::report("spmv", 2.0 * entries.size() / seconds * 1e-9, "GFLOP/s");

  const std::vector<float> actual = gpu::download(y, n);
  for (std::size_t row = 0; row < n; ++row) {
    double expected = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k)
      expected += entries[k] * input[columns[k]];
    bench::check("row", actual[row], expected);
  }
}
