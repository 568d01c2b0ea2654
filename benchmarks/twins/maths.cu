// Twin of ../maths.cpp.
#include "gpu.hpp"

#ifdef __HIP__
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif

#include <utility>

// The vendor's functions of a half have names of their own.
namespace vendor {
#define WITH_HALF(name)                                                                            \
  using ::name;                                                                                    \
  __device__ inline __half name(__half x) { return h##name(x); }
// clang-format off
WITH_HALF(sin) WITH_HALF(cos) WITH_HALF(exp) WITH_HALF(exp2) WITH_HALF(log) WITH_HALF(log2)
WITH_HALF(log10) WITH_HALF(sqrt) WITH_HALF(rsqrt)
using ::acos, ::asin, ::asinh, ::atan, ::atan2, ::cbrt, ::cosh, ::erf, ::erfc, ::expm1, ::fmod,
    ::hypot, ::lgamma, ::log1p, ::pow, ::sinh, ::sinpi, ::tan, ::tanh, ::tgamma;
// clang-format on
} // namespace vendor

#define MATHS vendor
#define DEVICE __device__
#define ANYWHERE __host__ __device__
#include "../maths.hpp"

template <typename Sum> __global__ void sums(double *out, Sum sum) {
  const int i = gpu::thread();
  out[i] = sum(i);
}

struct Machine {
  // Returns the best time, and what `sum` gave for `item`.
  template <typename Sum> std::pair<double, double> run(Sum sum, int item) {
    const double seconds =
        gpu::best_seconds([&] { sums<<<gpu::blocks(items), gpu::block>>>(out, sum); });
    return {seconds, gpu::download(out + item, 1)[0]};
  }

  std::size_t items;
  double *out = gpu::allocate<double>(items);
};

int main(int argc, char **argv) {
  Machine machine{bench::round_up(bench::size_argument(argc, argv, 1 << 15), gpu::block)};
  measure_all<float>(machine);
  measure_all<double>(machine);
  measure_common<__half>(machine);
}
