// The functions that maths.cpp and its twin time, and the work that each item does.
//
// The including file defines MATHS, the namespace of the functions, and DEVICE and ANYWHERE, which
// mark a function for the device and for both sides. It passes in a `Machine` that runs them.
#pragma once

#include <string>
#include <type_traits>

#include "timing.hpp"

constexpr int calls = 128;

// The sum of a function over `calls` points from `low` to `high`. Halves are summed as floats.
template <typename T, typename Function> struct Sum {
  using Wide = std::conditional_t<sizeof(T) == 8, double, float>;
  Wide low, high;
  Function function;

  ANYWHERE Wide step() const { return (high - low) / calls; }
  ANYWHERE Wide first(int item) const { return low + step() * (item % 1021) / 1021; }

  DEVICE Wide operator()(int item) const {
    Wide sum = 0, x = first(item);
    for (int k = 0; k < calls; ++k, x += step())
      sum += Wide(function(T(x)));
    return sum;
  }
};

// Reports the rate, and checks one item's sum against `exact`, the C library's function.
template <typename T, typename Machine, typename Function>
void measure(Machine &machine, std::string name, double low, double high, Function function,
             double exact(double)) {
  using Wide = typename Sum<T, Function>::Wide;
  const Sum<T, Function> sum{Wide(low), Wide(high), function};
  name += "_f" + std::to_string(8 * sizeof(T));
  const int item = machine.items / 3;
  const auto [seconds, result] = machine.run(sum, item);
  bench::report(name.c_str(), 1e-9 * machine.items * calls / seconds, "Gcalls/s");

  double expected = 0, size = 0;
  Wide x = sum.first(item);
  for (int k = 0; k < calls; ++k, x += sum.step()) {
    const double term = exact(Wide(T(x)));
    expected += term;
    size += std::abs(term);
  }
  bench::check(name.c_str(), result, expected, size * (sizeof(T) == 8 ? 1e-12 : 1e-3));
}

#define MEASURE(name, low, high, formula, exact)                                                   \
  measure<T>(                                                                                      \
      machine, #name, low, high, [] DEVICE(T x) -> T { return formula; },                          \
      [](double x) { return exact; })
#define AS_IN_C(name, low, high) MEASURE(name, low, high, MATHS::name(x), std::name(x))

// Those that CUDA and HIP also have for a half.
template <typename T, typename Machine> void measure_common(Machine &machine) {
  AS_IN_C(sin, -30, 30), AS_IN_C(cos, -30, 30);
  constexpr double most = sizeof(T) == 2 ? 10 : 20;
  AS_IN_C(exp, -most, most), AS_IN_C(exp2, -most, most);
  AS_IN_C(log, 0.01, 99), AS_IN_C(log2, 0.01, 99), AS_IN_C(log10, 0.01, 99);
  AS_IN_C(sqrt, 0.01, 99), MEASURE(rsqrt, 0.01, 99, MATHS::rsqrt(x), 1 / std::sqrt(x));
}

template <typename T, typename Machine> void measure_all(Machine &machine) {
  measure_common<T>(machine);
  MEASURE(sin_and_cos, -30, 30, MATHS::sin(x) * MATHS::cos(x), std::sin(x) * std::cos(x));
  AS_IN_C(tan, -30, 30), MEASURE(sinpi, -9, 9, MATHS::sinpi(x), std::sin(M_PI * x));
  AS_IN_C(asin, -0.99, 0.99), AS_IN_C(acos, -0.99, 0.99), AS_IN_C(atan, -9, 9);
  MEASURE(atan2, -9, 9, MATHS::atan2(x, x * x - 3), std::atan2(x, x * x - 3));
  AS_IN_C(expm1, -5, 5), AS_IN_C(log1p, 0.01, 9), AS_IN_C(cbrt, 0.01, 99);
  MEASURE(pow, 0.1, 9, MATHS::pow(x, x - 4), std::pow(x, x - 4));
  MEASURE(hypot, -9, 9, MATHS::hypot(x, x + 1), std::hypot(x, x + 1));
  AS_IN_C(sinh, -5, 5), AS_IN_C(cosh, -5, 5), AS_IN_C(tanh, -5, 5), AS_IN_C(asinh, -5, 5);
  AS_IN_C(erf, -3, 3), AS_IN_C(erfc, -3, 3), AS_IN_C(lgamma, 0.1, 20), AS_IN_C(tgamma, 0.1, 20);
  MEASURE(fmod, 1, 999, MATHS::fmod(x, T(2.7)), std::fmod(x, T(2.7)));
  MEASURE(divide, 1, 99, (x + 1) / x, (x + 1) / x);
}
