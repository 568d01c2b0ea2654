// Sparse matrix-vector product in compressed rows, one row a work-item: loops of unequal length
// and indirect loads. argv[1] is the number of rows.
#include <sycl/sycl.hpp>

#include <vector>

#include "timing.hpp"

int main(int argc, char **argv) {
  const std::size_t n = bench::size_argument(argc, argv, 1 << 18);
  // A row has 1 to 32 entries, scattered over a band round the diagonal.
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

  sycl::queue queue{sycl::property::queue::in_order{}};
  int *start = sycl::malloc_device<int>(n + 1, queue);
  int *column = sycl::malloc_device<int>(columns.size(), queue);
  float *entry = sycl::malloc_device<float>(entries.size(), queue);
  float *x = sycl::malloc_device<float>(n, queue), *y = sycl::malloc_device<float>(n, queue);
  bench::check("allocation", start && column && entry && x && y, true);
  queue.copy(starts.data(), start, n + 1);
  queue.copy(columns.data(), column, columns.size());
  queue.copy(entries.data(), entry, entries.size());
  queue.copy(input.data(), x, n);

  const double seconds = bench::best_seconds([&] {
    queue.parallel_for(sycl::range{n}, [=](sycl::id<1> row) {
      float sum = 0;
      for (int k = start[row]; k < start[row + 1]; ++k)
        sum += entry[k] * x[column[k]];
      y[row] = sum;
    });
    queue.wait();
  });
  bench::report("spmv", 2.0 * entries.size() / seconds * 1e-9, "GFLOP/s");

  // Every value is a small integer, so the sums are exact.
  std::vector<float> actual(n);
  queue.copy(y, actual.data(), n).wait();
  for (std::size_t row = 0; row < n; ++row) {
    double expected = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k)
      expected += entries[k] * input[columns[k]];
    bench::check("row", actual[row], expected);
  }
  for (void *memory : std::initializer_list<void *>{start, column, entry, x, y})
    sycl::free(memory, queue);
}
