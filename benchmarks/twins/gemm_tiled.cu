// Twin of ../gemm_tiled.cpp.
#include "gpu.hpp"

constexpr unsigned tile = 16;

__global__ void gemm(float *c, const float *a, const float *b, std::size_t n) {
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  const std::size_t y = threadIdx.y, x = threadIdx.x;
  const std::size_t row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (std::size_t base = 0; base < n; base += tile) {
    a_tile[y][x] = a[row * n + base + x];
    b_tile[y][x] = b[(base + y) * n + column];
    __syncthreads();
    for (std::size_t k = 0; k < tile; ++k)
      sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

int main(int argc, char **argv) {
  const std::size_t n = bench::round_up(bench::size_argument(argc, argv, 1024), tile);
  std::vector<float> host_a(n * n), host_b(n * n);
  for (std::size_t i = 0; i < n * n; ++i) {
    host_a[i] = std::floor(8 * bench::noise(2 * i)) - 4;
    host_b[i] = std::floor(8 * bench::noise(2 * i + 1)) - 4;
  }
  float *a = gpu::upload(host_a), *b = gpu::upload(host_b), *c = gpu::allocate<float>(n * n);
  const double seconds =
      gpu::best_seconds([&] { gemm<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(c, a, b, n); });
  bench::report("gemm_tiled", 2.0 * n * n * n / seconds * 1e-9, "GFLOP/s");

  const std::vector<float> product = gpu::download(c, n * n);
  for (std::size_t i = 0; i < n; ++i) {
    double diagonal = 0;
    for (std::size_t k = 0; k < n; ++k)
      diagonal += host_a[i * n + k] * host_b[k * n + i];
    bench::check("product", product[i * n + i], diagonal);
  }
}
