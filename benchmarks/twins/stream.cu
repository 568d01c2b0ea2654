// Twin of ../stream.cpp.
#include "gpu.hpp"

constexpr double scale = 3;

__global__ void copy(double *c, const double *a, std::size_t n) {
  if (const std::size_t i = gpu::thread(); i < n)
    c[i] = a[i];
}
__global__ void mul(double *b, const double *c, std::size_t n) {
  if (const std::size_t i = gpu::thread(); i < n)
    b[i] = scale * c[i];
}
__global__ void add(double *c, const double *a, const double *b, std::size_t n) {
  if (const std::size_t i = gpu::thread(); i < n)
    c[i] = a[i] + b[i];
}
__global__ void triad(double *a, const double *b, const double *c, std::size_t n) {
  if (const std::size_t i = gpu::thread(); i < n)
    a[i] = b[i] + scale * c[i];
}

__global__ void dot(double *total, const double *a, const double *b, std::size_t n) {
  __shared__ double sums[gpu::block];
  double sum = 0;
  for (std::size_t i = gpu::thread(); i < n; i += std::size_t{gridDim.x} * blockDim.x)
    sum += a[i] * b[i];
  sums[threadIdx.x] = sum;
  for (unsigned half = gpu::block / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    atomicAdd(total, sums[0]);
}

int main(int argc, char **argv) {
  const std::size_t n = bench::size_argument(argc, argv, 1 << 24);
  std::vector<double> seeds(n);
  double expected_dot = 0;
  for (std::size_t i = 0; i < n; ++i) {
    seeds[i] = 1 + i % 7;
    expected_dot += 45 * seeds[i] * seeds[i];
  }
  double *a = gpu::upload(seeds), *b = gpu::allocate<double>(n), *c = gpu::allocate<double>(n);
  double *total = gpu::allocate<double>(1);

  const auto measure = [&](const char *name, int arrays, auto launch) {
    bench::report(name, arrays * sizeof(double) * n / gpu::best_seconds(launch) * 1e-9, "GB/s");
  };
  const unsigned blocks = gpu::blocks(n);
  measure("stream_copy", 2, [&] { copy<<<blocks, gpu::block>>>(c, a, n); });
  measure("stream_mul", 2, [&] { mul<<<blocks, gpu::block>>>(b, c, n); });
  measure("stream_add", 3, [&] { add<<<blocks, gpu::block>>>(c, a, b, n); });
  measure("stream_triad", 3, [&] { triad<<<blocks, gpu::block>>>(a, b, c, n); });
  measure("stream_dot", 2, [&] {
    gpu::check(GPU(MemsetAsync)(total, 0, sizeof *total));
    dot<<<1024, gpu::block>>>(total, a, b, n);
  });
  bench::check("dot", gpu::download(total, 1)[0], expected_dot);
}
