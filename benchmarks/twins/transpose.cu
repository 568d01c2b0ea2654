// Twin of ../transpose.cpp.
#include "gpu.hpp"

constexpr unsigned tile = 16;

__global__ void transpose(float *out, const float *in, std::size_t n) {
  __shared__ float staged[tile][tile + 1];
  const std::size_t y = threadIdx.y, x = threadIdx.x;
  const std::size_t top = blockIdx.y * tile, left = blockIdx.x * tile;
  staged[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  out[(left + y) * n + top + x] = staged[x][y];
}

int main(int argc, char **argv) {
  const std::size_t n = bench::round_up(bench::size_argument(argc, argv, 4000), tile);
  std::vector<float> matrix(n * n);
  for (std::size_t i = 0; i < n * n; ++i)
    matrix[i] = bench::noise(i);
  float *in = gpu::upload(matrix), *out = gpu::allocate<float>(n * n);
  const double seconds = gpu::best_seconds(
      [&] { transpose<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(out, in, n); });
  bench::report("transpose", 2 * sizeof(float) * n * n / seconds * 1e-9, "GB/s");

  const std::vector<float> actual = gpu::download(out, n * n);
  for (std::size_t i = 0; i < n * n; ++i)
    bench::check("element", actual[i], bench::noise(i % n * n + i / n));
}
