// Without AVX2, vector maths comes from libmvec. These functions have bounds tighter than the 4 ulp
// that it allows itself. It passes them only for rare arguments, so this tries many.
// RUN: %falx -O2 --offload-arch=x86-64-v2 %s -o %t && env FALX_DEVICE=cpu %t
#include "check.hpp"

#include <cmath>
#include <limits>
#include <random>
#include <vector>

template <typename T> std::vector<T> make_arguments() {
  // The worst for libmvec's exp, and both sides of that function's overflow and underflow.
  std::vector<T> all{T(-0x1.e8064a69392cp-9), T(0x1.62e42fefa39efp+9), T(0x1.62e42fefa39fp+9),
                     T(-708.4), T(-744.4)};
  std::mt19937 random(1);
  std::uniform_real_distribution<T> unit(-1, 1);
  while (all.size() < 1 << 17)
    all.insert(all.end(), {1 + unit(random) / 2, std::ldexp(unit(random), int(random() % 18) - 8)});
  return all;
}

template <typename T, typename Function>
void expect_within(const char *name, double bound, Function function,
                   long double exact(long double)) {
  static const std::vector<T> arguments = make_arguments<T>();
  std::vector<T> results = arguments;
  sycl::queue()
      .parallel_for(results.size(),
                    [=, x = results.data()](sycl::id<1> i) { x[i] = function(x[i]); })
      .wait();
  using limits = std::numeric_limits<T>;
  long double worst = 0;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const long double wanted = exact(arguments[i]);
    EXPECT(std::isnan(results[i]) == std::isnan(wanted));
    EXPECT(std::isinf(results[i]) == std::isinf(T(wanted)));
    const int exponent = std::ilogb(std::fmax(std::fabs(wanted), limits::min()));
    if (std::isfinite(results[i]))
      worst = std::fmax(worst,
                        std::ldexp(std::fabs(results[i] - wanted), limits::digits - 1 - exponent));
  }
  std::fprintf(stderr, "%s, %zu bits: %.2Lf ulp\n", name, 8 * sizeof(T), worst);
  EXPECT(worst <= bound);
}

#define WITHIN(name, bound)                                                                        \
  expect_within<T>(#name, bound, [](T x) { return sycl::name(x); }, name##l)

template <typename T> void check() {
  WITHIN(exp, 3), WITHIN(exp2, 3), WITHIN(exp10, 3), WITHIN(expm1, 3);
  WITHIN(log, 3), WITHIN(log2, 3), WITHIN(log10, 3), WITHIN(log1p, 2), WITHIN(cbrt, 2);
}

int main() {
  check<float>();
  check<double>();
}
