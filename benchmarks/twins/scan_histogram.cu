// Twin of ../scan_histogram.cpp.
#include "gpu.hpp"

#ifdef __HIP__
#define SHUFFLE_UP(value, by) __shfl_up(value, by)
#else
#define SHUFFLE_UP(value, by) __shfl_up_sync(~0u, value, by)
#endif

constexpr unsigned bins = gpu::block, values_per_item = 16, slice = bins * values_per_item;

// The sum over earlier threads of the block. `total` becomes the sum over all.
__device__ unsigned sum_before(unsigned value, unsigned &total) {
  __shared__ unsigned warp_sums[gpu::block / 32];
  const unsigned lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  unsigned sum = value;
  for (unsigned by = 1; by < warpSize; by *= 2)
    if (const unsigned lower = SHUFFLE_UP(sum, by); lane >= by)
      sum += lower;
  __syncthreads();
  if (lane == warpSize - 1)
    warp_sums[warp] = sum;
  __syncthreads();
  total = 0;
  for (unsigned each = 0; each < gpu::block / warpSize; ++each) {
    sum += each < warp ? warp_sums[each] : 0;
    total += warp_sums[each];
  }
  return sum - value;
}

__global__ void sum_blocks(unsigned *offsets, const unsigned *in) {
  unsigned total;
  sum_before(in[gpu::thread()], total);
  if (threadIdx.x == 0)
    offsets[blockIdx.x] = total;
}

__global__ void scan_sums(unsigned *offsets, std::size_t count) {
  unsigned carry = 0, total;
  for (std::size_t base = 0; base < count; base += gpu::block, carry += total) {
    const std::size_t i = base + threadIdx.x;
    const unsigned before = sum_before(i < count ? offsets[i] : 0, total);
    if (i < count)
      offsets[i] = carry + before;
  }
}

__global__ void scan_blocks(unsigned *out, const unsigned *in, const unsigned *offsets) {
  unsigned total;
  out[gpu::thread()] = offsets[blockIdx.x] + sum_before(in[gpu::thread()], total);
}

__global__ void histogram(unsigned *counts, const unsigned *in, std::size_t n) {
  __shared__ unsigned local[bins];
  const std::size_t begin = std::size_t{blockIdx.x} * slice;
  local[threadIdx.x] = 0;
  __syncthreads();
  for (std::size_t i = begin + threadIdx.x; i < begin + slice && i < n; i += gpu::block)
    atomicAdd(&local[in[i]], 1u);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], local[threadIdx.x]);
}

int main(int argc, char **argv) {
  const std::size_t n = bench::round_up(bench::size_argument(argc, argv, 1 << 24), gpu::block);
  const unsigned blocks = gpu::blocks(n);
  std::vector<unsigned> values(n);
  for (std::size_t i = 0; i < n; ++i)
    values[i] = static_cast<unsigned>(bins * bench::noise(i));
  unsigned *in = gpu::upload(values), *out = gpu::allocate<unsigned>(n);
  unsigned *offsets = gpu::allocate<unsigned>(blocks), *counts = gpu::allocate<unsigned>(bins);

  const auto measure = [n](const char *name, auto launch) {
    bench::report(name, n / gpu::best_seconds(launch) * 1e-6, "Melements/s");
  };
  measure("scan", [&] {
    sum_blocks<<<blocks, gpu::block>>>(offsets, in);
    scan_sums<<<1, gpu::block>>>(offsets, blocks);
    scan_blocks<<<blocks, gpu::block>>>(out, in, offsets);
  });
  measure("histogram", [&] {
    gpu::check(GPU(MemsetAsync)(counts, 0, bins * sizeof *counts));
    histogram<<<(n + slice - 1) / slice, gpu::block>>>(counts, in, n);
  });

  std::vector<unsigned> scanned = gpu::download(out, n), left = gpu::download(counts, bins);
  unsigned running = 0;
  for (std::size_t i = 0; i < n; running += values[i++]) {
    bench::check("scan", scanned[i], running);
    --left[values[i]];
  }
  for (unsigned count : left)
    bench::check("histogram", count, 0);
}
