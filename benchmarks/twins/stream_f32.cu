// Twins of ../stream_f32.cpp: a plain one, and one vectorised by hand.
#include "gpu.hpp"

__global__ void plain(float *a, const float *b, const float *c, std::size_t n) {
  if (const std::size_t i = gpu::thread(); i < n)
    a[i] = b[i] + 3 * c[i];
}

__global__ void by_fours(float4 *a, const float4 *b, const float4 *c, std::size_t n) {
  if (const std::size_t i = gpu::thread(); i < n) {
    const float4 x = b[i], y = c[i];
    a[i] = make_float4(x.x + 3 * y.x, x.y + 3 * y.y, x.z + 3 * y.z, x.w + 3 * y.w);
  }
}

int main(int argc, char **argv) {
  const std::size_t n = bench::round_up(bench::size_argument(argc, argv, 1 << 25), 4);
  float *b = gpu::upload(std::vector<float>(n, 1)), *c = gpu::upload(std::vector<float>(n, 2));
  const auto measure = [&](const char *name, auto launch) {
    float *a = gpu::allocate<float>(n);
    const double seconds = gpu::best_seconds([&] { launch(a); });
    bench::report(name, 3 * sizeof(float) * n / seconds * 1e-9, "GB/s");
    for (float value : gpu::download(a, n))
      bench::check(name, value, 7);
  };
  const auto fours = [](float *memory) { return reinterpret_cast<float4 *>(memory); };
  measure("triad_f32_plain", [&](float *a) { plain<<<gpu::blocks(n), gpu::block>>>(a, b, c, n); });
  measure("triad_f32", [&](float *a) {
    by_fours<<<gpu::blocks(n / 4), gpu::block>>>(fours(a), fours(b), fours(c), n / 4);
  });
}
