// The device library's maths, compiled for the host with each target's choices, against long double.
// This is how the formulas for GPUs are checked without a GPU. The argument is a number of samples.
// DEFINE: %{check} = clang++ -std=c++20 -O1 -march=native -ffp-contract=off -I%falx_source \
// DEFINE:   -I%S/../Inputs %s -o %t
// RUN: %{check} -I%S/Inputs && %t 20000
// RUN: %{check} -I%S/Inputs -DAS_AMD && %t 20000
// RUN: %{check} -I%falx_source/device-compiler/library/cpu && %t 20000
#include "device-compiler/library/maths/ErrorFunction.h"
#include "device-compiler/library/maths/Gamma.h"
#include "device-compiler/library/maths/Hyperbolic.h"
#include "device-compiler/library/maths/InverseCircular.h"
#include "device-compiler/library/maths/Remainder.h"

#include "maths_cases.hpp"

#include <cstdio>
#include <cstdlib>

namespace maths = falx::maths;

bool failed = false;

template <typename T>
void check(const char *name, double bound, const std::vector<arguments<T>> &inputs, T ours(T, T),
           wide exact(wide, wide)) {
  wide worst = -1;
  arguments<T> at{};
  for (const arguments<T> &input : inputs)
    if (const wide error = error_of(ours(input.x, input.y), exact(input.x, input.y)); error > worst)
      worst = error, at = input;
  std::printf("%s%zu bits, %s: %.2Lf ulp at (%a, %a), giving %a\n", worst > bound ? "FAILED " : "",
              8 * sizeof(T), name, worst, at.x, at.y, ours(at.x, at.y));
  failed |= worst > bound;
}

#define CHECK(name, bound, ours, exact)                                                            \
  check<T>(                                                                                        \
      name, bound, inputs, [](T x, T y) -> T { return ours; },                                     \
      [](wide x, wide y) -> wide { return exact; })
#define AS_IN(space, name, bound, ...)                                                             \
  CHECK(#name, bound, maths::name(__VA_ARGS__), space::name(__VA_ARGS__))

template <typename T> void check_bounds(const std::vector<arguments<T>> &inputs) {
  CHECK("sin", 4, maths::sincos(maths::reduce(x)).Sine, std::sin(x));
  CHECK("cos", 4, maths::sincos(maths::reduce(x)).Cosine, std::cos(x));
  CHECK("tan", 5, maths::tan(maths::reduce(x)), std::tan(x));
  AS_IN(reference, sinpi, 4, x), AS_IN(reference, cospi, 4, x), AS_IN(reference, tanpi, 6, x);
  AS_IN(std, asin, 4, x), AS_IN(std, acos, 4, x), AS_IN(std, atan, 5, x);
  AS_IN(std, atan2, 6, y, x), AS_IN(std, sinh, 4, x), AS_IN(std, cosh, 4, x);
  AS_IN(std, tanh, 5, x), AS_IN(std, asinh, 4, x), AS_IN(std, acosh, 4, x), AS_IN(std, atanh, 5, x);
  AS_IN(std, exp, 3, x), AS_IN(std, exp2, 3, x), AS_IN(std, expm1, 3, x);
  CHECK("exp10", 3, maths::exp10(x), std::pow(10.0L, x));
  AS_IN(std, log, 3, x), AS_IN(std, log2, 3, x), AS_IN(std, log10, 3, x), AS_IN(std, log1p, 2, x);
  AS_IN(std, pow, 16, x, y), AS_IN(std, cbrt, 2, x), AS_IN(std, hypot, 4, x, y);
  AS_IN(std, erf, 16, x), AS_IN(std, erfc, 16, x), AS_IN(std, tgamma, 16, x);
  CHECK("lgamma", 16, maths::lgamma(std::fabs(x)), std::lgamma(std::fabs(x)));
  // lgamma has zeros between -2 and -17, near which only its absolute error is small.
  CHECK("99 + lgamma", 16, 99 + maths::lgamma(x > -20 ? x : -x),
        99 + std::lgamma(x > -20 ? x : -x));
  AS_IN(std, fmod, 0, x, y);
  static int bits;
  CHECK("remainder", 0, maths::remquo<1>(x, y, bits), std::remainder(x, y));
  CHECK("remquo", 0, maths::remquo<3>(x, y, bits), std::remainder(x, y));
  CHECK("remquo's quotient", 0, std::isnan(maths::remquo<3>(x, y, bits)) ? 0 : bits % 8,
        std::isnan(std::remquo(x, y, &bits)) ? 0 : bits % 8);
}

template <typename T> void expect_exact(const char *name, T x, T result, wide wanted) {
  if (result != wanted)
    std::printf("FAILED %zu bits, %s of %a: %a is not %La\n", 8 * sizeof(T), name, x, result,
                wanted);
  failed |= result != wanted;
}

template <typename T> void check_exact_cases() {
  for (const auto [base, exponent, power] : make_exact_powers<T>()) {
    expect_exact("pow", base, maths::pow(base, exponent), power);
    if (base == 2) {
      expect_exact("exp2", exponent, maths::exp2(exponent), power);
      expect_exact("log2", power, maths::log2(power), exponent);
    }
    if (base == 10)
      expect_exact("log10", power, maths::log10(power), exponent);
    if (exponent == 2) {
      expect_exact("pow", power, maths::pow(power, T(0.5)), base);
      expect_exact("hypot", base, maths::hypot(3 * base / 4, base), 1.25L * base);
    }
    if (exponent == 3)
      expect_exact("cbrt", power, maths::cbrt(power), base);
  }
  wide factorial = 1;
  for (int n = 1; T(factorial) == factorial; factorial *= n++)
    expect_exact("tgamma", T(n), maths::tgamma(T(n)), factorial);
}

int main(int, char **argv) {
  check_bounds(make_inputs<float>(std::atol(argv[1])));
  check_bounds(make_inputs<double>(std::atol(argv[1])));
  check_exact_cases<float>();
  check_exact_cases<double>();
  return failed;
}
