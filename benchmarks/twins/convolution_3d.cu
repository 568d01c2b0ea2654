// Twin of ../convolution_3d.cpp.
#include "gpu.hpp"

struct filter {
  float weights[27];
};

__host__ __device__ float convolve(const float *volume, int n, filter by, int z, int y, int x) {
  const auto inside = [n](int index) { return index < 0 ? 0 : index < n ? index : n - 1; };
  float sum = 0;
  for (int dz = -1; dz <= 1; ++dz)
    for (int dy = -1; dy <= 1; ++dy)
      for (int dx = -1; dx <= 1; ++dx)
        sum += by.weights[9 * dz + 3 * dy + dx + 13] *
               volume[(inside(z + dz) * n + inside(y + dy)) * n + inside(x + dx)];
  return sum;
}

__global__ void blur(float *out, const float *in, std::size_t n, filter by) {
  if (const std::size_t z = blockIdx.z, y = blockIdx.y, x = gpu::thread(); x < n)
    out[(z * n + y) * n + x] = convolve(in, n, by, z, y, x);
}

int main(int argc, char **argv) {
  const std::size_t n = bench::size_argument(argc, argv, 200), cells = n * n * n;
  std::vector<float> volume(cells);
  for (std::size_t i = 0; i < cells; ++i)
    volume[i] = std::floor(16 * bench::noise(i));
  filter by;
  for (std::size_t i = 0; i < 27; ++i)
    by.weights[i] = std::floor(8 * bench::noise(cells + i)) - 4;
  float *in = gpu::upload(volume), *out = gpu::allocate<float>(cells);
  const double seconds =
      gpu::best_seconds([&] { blur<<<dim3(gpu::blocks(n), n, n), gpu::block>>>(out, in, n, by); });
  bench::report("convolution_3d", cells / seconds * 1e-6, "Mcells/s");

  const std::vector<float> actual = gpu::download(out, cells);
  for (std::size_t i = 0; i < cells; ++i)
    bench::check("cell", actual[i], convolve(volume.data(), n, by, i / n / n, i / n % n, i % n));
}
