// Twin of ../black_scholes.cpp.
#include "gpu.hpp"

constexpr float rate = 0.02f, volatility = 0.3f, root_half = 0.70710678f;

__host__ __device__ float2 price(float s, float k, float t) {
  const float spread = volatility * sqrtf(t);
  const float d1 = (logf(s / k) + rate * t) / spread + 0.5f * spread;
  const float n1 = 0.5f + 0.5f * erff(d1 * root_half);
  const float n2 = 0.5f + 0.5f * erff((d1 - spread) * root_half);
  const float discounted = k * expf(-rate * t);
  return make_float2(s * n1 - discounted * n2, discounted * (1 - n2) - s * (1 - n1));
}

__global__ void options(float *call, float *put, const float *spot, const float *strike,
                        const float *term, std::size_t n) {
  if (const std::size_t i = gpu::thread(); i < n) {
    const float2 both = price(spot[i], strike[i], term[i]);
    call[i] = both.x;
    put[i] = both.y;
  }
}

int main(int argc, char **argv) {
  const std::size_t n = bench::size_argument(argc, argv, 1 << 23);
  const auto between = [n](float low, float width, std::size_t seed) {
    std::vector<float> values(n);
    for (std::size_t i = 0; i < n; ++i)
      values[i] = low + width * bench::noise(3 * i + seed);
    return values;
  };
  const auto spots = between(10, 90, 0), strikes = between(10, 90, 1), terms = between(0.25f, 5, 2);
  const float *spot = gpu::upload(spots), *strike = gpu::upload(strikes),
              *term = gpu::upload(terms);
  float *call = gpu::allocate<float>(n), *put = gpu::allocate<float>(n);
  const double seconds = gpu::best_seconds(
      [&] { options<<<gpu::blocks(n), gpu::block>>>(call, put, spot, strike, term, n); });
  bench::report("black_scholes", n / seconds * 1e-6, "Moptions/s");

  const std::vector<float> calls = gpu::download(call, n);
  for (std::size_t i = 0; i < n; ++i)
    bench::check("call", calls[i], price(spots[i], strikes[i], terms[i]).x, 1e-3);
}
