// Each maths function of one float or half against that of a double, all within the kernel.
// math_accuracy.cpp checks the doubles. The argument is the step between floats: a GPU takes seconds
// over all of them, with a step of 1. Prints the largest error of each function.
// RUN: %falx -O2 %s -o %t && %t 4099
#include "check.hpp"

#include <cstdint>
#include <limits>

/// In ulp. A wrong NaN, infinity or sign of zero is infinitely wrong.
template <typename T> float error_of(T result, double exact) {
  using limits = std::numeric_limits<T>;
  constexpr float wrong = std::numeric_limits<float>::infinity();
  const double value = result;
  if (sycl::isnan(exact) || sycl::isnan(value))
    return sycl::isnan(exact) == sycl::isnan(value) ? 0 : wrong;
  if (exact == 0)
    return value == 0 && sycl::signbit(value) == sycl::signbit(exact) ? 0 : wrong;
  // Infinity counts as the number after the largest.
  const double end = sycl::ldexp(1.0, limits::max_exponent);
  const double size = sycl::clamp(sycl::fabs(exact), double(limits::min()), end / 2);
  const double binade = sycl::bit_cast<double>(sycl::bit_cast<std::uint64_t>(size) >> 52 << 52);
  return sycl::fabs(sycl::clamp(value, -end, end) - sycl::clamp(exact, -end, end)) /
         (binade * limits::epsilon());
}

sycl::queue queue;
bool failed = false;

template <typename T, typename Bits, typename Function>
void check(const char *name, float bound, std::uint64_t step, Function function) {
  // The error is in the upper half and its argument in the lower, so one maximum finds both.
  std::uint64_t *worst = sycl::malloc_shared<std::uint64_t>(1, queue);
  *worst = 0;
  const sycl::range count(std::numeric_limits<Bits>::max() / step + 1);
  queue
      .parallel_for(count, sycl::reduction(worst, sycl::maximum<>()),
                    [=](sycl::id<1> i, auto &most) {
                      const Bits bits = i[0] * step;
                      const T x = sycl::bit_cast<T>(bits);
                      const float error = error_of(function(x), function(double(x)));
                      most.combine(std::uint64_t{sycl::bit_cast<std::uint32_t>(error)} << 32 |
                                   bits);
                    })
      .wait();
  const float error = sycl::bit_cast<float>(std::uint32_t(*worst >> 32));
  std::printf("%s%zu bits, %s: %.2f ulp at %a\n", error <= bound ? "" : "FAILED ", 8 * sizeof(T),
              name, error, double(sycl::bit_cast<T>(Bits(*worst))));
  failed |= !(error <= bound);
  sycl::free(worst, queue);
}

#define FLOATS(name, bound)                                                                        \
  check<float, std::uint32_t>(#name, bound, step, [](auto x) { return sycl::name(x); })
// The other functions of a half only round that of a float.
#define BOTH(name, bound)                                                                          \
  FLOATS(name, bound),                                                                             \
      check<sycl::half, std::uint16_t>(#name, 1, 1, [](auto x) { return sycl::name(x); })

int main(int, char **argv) {
  const std::uint64_t step = std::atol(argv[1]);
  BOTH(sin, 4), BOTH(cos, 4), FLOATS(tan, 5), FLOATS(sinpi, 4), FLOATS(cospi, 4), FLOATS(tanpi, 6);
  FLOATS(asin, 4), FLOATS(acos, 4), FLOATS(atan, 5);
  FLOATS(asinpi, 5), FLOATS(acospi, 5), FLOATS(atanpi, 5);
  FLOATS(sinh, 4), FLOATS(cosh, 4), FLOATS(tanh, 5);
  FLOATS(asinh, 4), FLOATS(acosh, 4), FLOATS(atanh, 5);
  BOTH(exp, 3), BOTH(exp2, 3), BOTH(exp10, 3), FLOATS(expm1, 3);
  BOTH(log, 3), BOTH(log2, 3), BOTH(log10, 3), FLOATS(log1p, 2);
  FLOATS(rsqrt, 2), FLOATS(cbrt, 2), FLOATS(erf, 16), FLOATS(erfc, 16), FLOATS(tgamma, 16);
  check<float, std::uint32_t>("lgamma", 16, step,
                              [](auto x) { return sycl::lgamma(sycl::fabs(x)); });
  std::fflush(stdout);
  EXPECT(!failed);
}
