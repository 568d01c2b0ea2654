// Twin of ../nbody.cpp.
#include "gpu.hpp"

struct body {
  float x, y, z, mass;
};
constexpr float softening = 0.01f;

__global__ void accelerate(float3 *result, const body *bodies, std::size_t n) {
  const std::size_t i = gpu::thread();
  if (i >= n)
    return;
  const body self = bodies[i];
  float3 sum = make_float3(0, 0, 0);
  for (std::size_t j = 0; j < n; ++j) {
    const float dx = bodies[j].x - self.x, dy = bodies[j].y - self.y, dz = bodies[j].z - self.z;
    const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
    const float pull = bodies[j].mass * inverse * inverse * inverse;
    sum = make_float3(sum.x + pull * dx, sum.y + pull * dy, sum.z + pull * dz);
  }
  result[i] = sum;
}

int main(int argc, char **argv) {
  const std::size_t n = bench::size_argument(argc, argv, 16384);
  std::vector<body> host(n);
  for (std::size_t i = 0; i < n; ++i)
    host[i] = {bench::noise(4 * i), bench::noise(4 * i + 1), bench::noise(4 * i + 2),
               (0.5f + bench::noise(4 * i + 3)) / n};
  const body *bodies = gpu::upload(host);
  float3 *result = gpu::allocate<float3>(n);
  const double seconds =
      gpu::best_seconds([&] { accelerate<<<gpu::blocks(n), gpu::block>>>(result, bodies, n); });
  bench::report("nbody", 20.0 * n * n / seconds * 1e-9, "GFLOP/s");

  // Internal forces cancel.
  const std::vector<float3> actual = gpu::download(result, n);
  double force = 0, magnitude = 0;
  for (std::size_t i = 0; i < n; ++i) {
    force += host[i].mass * actual[i].x;
    magnitude += host[i].mass * std::abs(actual[i].x);
  }
  bench::check("net force", force, 0, 1e-4);
  bench::check("some force", magnitude > 0, n > 1);
}
