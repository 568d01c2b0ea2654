// Twin of ../sub_group_reduce.cpp.
#include "gpu.hpp"

#ifdef __HIP__
#define SHUFFLE_XOR(value, mask) __shfl_xor(value, mask)
#else
#define SHUFFLE_XOR(value, mask) __shfl_xor_sync(~0u, value, mask)
#endif

constexpr int group_size = 64, rows_per_group = 16, width = 128, launches = 20;

__global__ void sum_rows(float *sums, const float *in) {
  const int lane = threadIdx.x % warpSize, teams = blockDim.x / warpSize;
  for (int own = threadIdx.x / warpSize; own < rows_per_group; own += teams) {
    const std::size_t row = std::size_t{blockIdx.x} * rows_per_group + own;
    float sum = 0;
    for (int column = lane; column < width; column += warpSize)
      sum += in[row * width + column];
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
      sum += SHUFFLE_XOR(sum, distance);
    if (lane == 0)
      sums[row] = sum;
  }
}

int main(int argc, char **argv) {
  const std::size_t n = bench::round_up(bench::size_argument(argc, argv, 1 << 14), rows_per_group);
  std::vector<float> matrix(n * width);
  for (std::size_t i = 0; i < n * width; ++i)
    matrix[i] = std::floor(16 * bench::noise(i));
  float *in = gpu::upload(matrix), *sums = gpu::allocate<float>(n);
  const double seconds = gpu::best_seconds([&] {
    for (int launch = 0; launch < launches; ++launch)
      sum_rows<<<n / rows_per_group, group_size>>>(sums, in);
  });
  bench::report("sub_group_reduce", 1.0 * launches * n * width / seconds * 1e-6, "Melements/s");

  std::vector<float> left = gpu::download(sums, n);
  for (std::size_t i = 0; i < n * width; ++i)
    left[i / width] -= matrix[i];
  for (float difference : left)
    bench::check("sum", difference, 0);
}
