// Twin of ../mandelbrot.cpp.
#include "gpu.hpp"

constexpr int limit = 256;

__host__ __device__ int escape_time(std::size_t row, std::size_t column, float step) {
  const float real = -2.0f + column * step, imaginary = -1.25f + row * step;
  float x = 0, y = 0;
  int count = 0;
  for (; count < limit && x * x + y * y < 4; ++count) {
    const float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  return count;
}

__global__ void draw(int *image, std::size_t n, float step) {
  if (const std::size_t row = blockIdx.y, column = gpu::thread(); column < n)
    image[row * n + column] = escape_time(row, column, step);
}

int main(int argc, char **argv) {
  const std::size_t n = bench::size_argument(argc, argv, 1024);
  const float step = 2.5f / n;
  int *image = gpu::allocate<int>(n * n);
  const double seconds =
      gpu::best_seconds([&] { draw<<<dim3(gpu::blocks(n), n), gpu::block>>>(image, n, step); });
  bench::report("mandelbrot", 1.0 * n * n / seconds * 1e-6, "Mpixels/s");

  const std::vector<int> actual = gpu::download(image, n * n);
  std::size_t different = 0;
  for (std::size_t i = 0; i < n * n; ++i)
    different += actual[i] != escape_time(i / n, i % n, step);
  bench::check("different pixels", different, 0, 0.01 * n * n);
}
