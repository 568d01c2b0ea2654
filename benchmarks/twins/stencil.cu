// Twin of ../stencil.cpp.
#include "gpu.hpp"

#include <utility>

__global__ void relax(double *out, const double *in, std::size_t n) {
  const std::size_t side = n + 2, x = gpu::thread() + 1, i = (blockIdx.y + 1) * side + x;
  if (x <= n)
    out[i] = 0.25 * (in[i - side] + in[i + side] + in[i - 1] + in[i + 1]);
}

int main(int argc, char **argv) {
  const std::size_t n = bench::size_argument(argc, argv, 768), side = n + 2, steps = n;
  const double angle = std::acos(-1.0) / (n + 1);
  std::vector<double> mode(side * side);
  double *next = gpu::upload(mode);
  for (std::size_t y = 1; y <= n; ++y)
    for (std::size_t x = 1; x <= n; ++x)
      mode[y * side + x] = std::sin(angle * y) * std::sin(angle * x);
  double *current = gpu::upload(mode);

  double steps_taken = 0;
  const double seconds = gpu::best_seconds([&] {
    for (std::size_t step = 0; step < steps; ++step, ++steps_taken) {
      relax<<<dim3(gpu::blocks(n), n), gpu::block>>>(next, current, n);
      std::swap(current, next);
    }
  });
  bench::report("stencil", 1.0 * n * n * steps / seconds * 1e-6, "Mcells/s");

  const double decay = std::pow(std::cos(angle), steps_taken);
  const std::vector<double> result = gpu::download(current, side * side);
  for (std::size_t i = 0; i < side * side; ++i)
    bench::check("cell", result[i], decay * mode[i], 1e-10);
}
