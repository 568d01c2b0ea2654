// Every maths function in half, float and double, on the host and in a kernel, against long double.
// The bounds and the special values are OpenCL's. Prints the largest error of each. The argument is
// the number of random samples.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t 2000
// Without optimisation, the CPU takes most functions from glibc.
// RUN: %falx -O0 --offload-arch=x86-64 %s -o %t && %t 200
#include "check.hpp"
#include "maths_cases.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

/// The functions that the C library lacks.
namespace reference {

wide exp10(wide x) { return std::pow(wide(10), x); }
wide rsqrt(wide x) { return 1 / std::sqrt(x); }
wide powr(wide x, wide y) { return std::exp2(y * std::log2(x)); }
wide rootn(wide x, int n) {
  const wide size = std::pow(std::fabs(x), wide(1) / n);
  return n == 0 || (n % 2 == 0 && x < 0) ? NAN : n % 2 == 0 ? size : std::copysign(size, x);
}
wide maxmag(wide x, wide y) {
  return std::fabs(x) > std::fabs(y) ? x : std::fabs(y) > std::fabs(x) ? y : std::fmax(x, y);
}
wide minmag(wide x, wide y) {
  return std::fabs(x) < std::fabs(y) ? x : std::fabs(y) < std::fabs(x) ? y : std::fmin(x, y);
}
wide fract(wide x, wide epsilon) {
  return std::isinf(x)             ? std::copysign(wide(0), x)
         : x == 0 || std::isnan(x) ? x
                                   : std::fmin(x - std::floor(x), 1 - epsilon / 2);
}
wide modf(wide x) { return std::modf(x, &x); }
wide mantissa(wide x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}
wide exponent(wide x) { return std::isnormal(x) ? std::logb(x) + 1 : 0; }
wide quotient(wide x, wide y) {
  if (!std::isfinite(x / y))
    return 0;
  const wide reduced = std::fmod(x, 128 * y);
  return int(std::rint((reduced - std::remainder(reduced, y)) / y)) % 128;
}
wide gamma_sign(wide x) {
  int sign = 0;
  lgammal_r(x, &sign);
  return std::isnan(x) || (x <= 0 && x == std::floor(x)) ? 0 : sign;
}
template <typename T> wide nextafter(wide x, wide y) {
  if (std::isunordered(x, y) || x == y)
    return x == y ? y : NAN;
  if (std::isinf(x))
    return std::copysign(wide(std::numeric_limits<T>::max()), x);
  const wide step = std::copysign(ulp<T>(std::nextafter(x, y)), y - x);
  return x + step == 0 ? std::copysign(wide(0), x) : x + step;
}

} // namespace reference

// `exact` is generic, so that kernels, which do not call it, hold no long double.
#define FUNCTION(name, bound, value, exact)                                                        \
  visit(name, bound, T(value), [](const auto &widened) {                                           \
    [[maybe_unused]] const auto [x, y, z, n] = widened;                                            \
    return exact;                                                                                  \
  })
#define AS_IN(space, name, bound, ...)                                                             \
  FUNCTION(#name, bound, sycl::name(__VA_ARGS__), space::name(__VA_ARGS__))
#define CONSTANT_POWER(exponent)                                                                   \
  FUNCTION("pow(x, " #exponent ")", 16, sycl::pow(x, T(exponent)), std::pow(x, wide(exponent)))

template <typename T, typename Visit> void transcendental(arguments<T> input, Visit &visit) {
  const auto [x, y, z, n] = input;
  AS_IN(std, sin, 4, x), AS_IN(std, cos, 4, x), AS_IN(std, tan, 5, x);
  AS_IN(std, asin, 4, x), AS_IN(std, acos, 4, x), AS_IN(std, atan, 5, x);
  AS_IN(std, atan2, 6, y, x), AS_IN(std, hypot, 4, x, y);
  AS_IN(reference, sinpi, 4, x), AS_IN(reference, cospi, 4, x), AS_IN(reference, tanpi, 6, x);
  FUNCTION("asinpi", 5, sycl::asinpi(x), std::asin(x) / reference::pi);
  FUNCTION("acospi", 5, sycl::acospi(x), std::acos(x) / reference::pi);
  FUNCTION("atanpi", 5, sycl::atanpi(x), std::atan(x) / reference::pi);
  FUNCTION("atan2pi", 6, sycl::atan2pi(y, x), std::atan2(y, x) / reference::pi);
  AS_IN(std, sinh, 4, x), AS_IN(std, cosh, 4, x), AS_IN(std, tanh, 5, x);
  AS_IN(std, asinh, 4, x), AS_IN(std, acosh, 4, x), AS_IN(std, atanh, 5, x);
  AS_IN(std, exp, 3, x), AS_IN(std, exp2, 3, x), AS_IN(reference, exp10, 3, x);
  AS_IN(std, expm1, 3, x), AS_IN(std, log1p, 2, x);
  AS_IN(std, log, 3, x), AS_IN(std, log2, 3, x), AS_IN(std, log10, 3, x);
  AS_IN(std, pow, 16, x, y), AS_IN(reference, powr, 16, x, y), AS_IN(reference, rootn, 16, x, n);
  FUNCTION("pown", 16, sycl::pown(x, n), std::pow(x, wide(n)));
  AS_IN(std, sqrt, sizeof(T) == 4 ? 3 : 0.5, x), AS_IN(reference, rsqrt, 2, x);
  AS_IN(std, cbrt, 2, x), AS_IN(std, erf, 16, x), AS_IN(std, erfc, 16, x);
  AS_IN(std, tgamma, 16, x);
  // OpenCL gives lgamma no bound, because of its zeros at negative arguments.
  FUNCTION("lgamma", 16, sycl::lgamma(sycl::fabs(x)), std::lgamma(std::fabs(x)));

  // The compiler has formulas of its own for these.
  CONSTANT_POWER(0), CONSTANT_POWER(0.5), CONSTANT_POWER(-0.5), CONSTANT_POWER(3);
  CONSTANT_POWER(7.5), CONSTANT_POWER(8), CONSTANT_POWER(-3), CONSTANT_POWER(-3.5);
  FUNCTION("pow(2, x)", 16, sycl::pow(T(2), x), std::exp2(x));

  T cosine = 0;
  FUNCTION("sincos", 4, sycl::sincos(x, &cosine), std::sin(x));
  FUNCTION("sincos's cosine", 4, cosine, std::cos(x));
}

template <typename T, typename Visit> void correctly_rounded(arguments<T> input, Visit &visit) {
  const auto [x, y, z, n] = input;
  AS_IN(std, ceil, 0, x), AS_IN(std, floor, 0, x), AS_IN(std, trunc, 0, x);
  AS_IN(std, round, 0, x), AS_IN(std, rint, 0, x), AS_IN(std, fabs, 0, x), AS_IN(std, logb, 0, x);
  AS_IN(std, copysign, 0, x, y), AS_IN(std, fmod, 0, x, y), AS_IN(std, remainder, 0, x, y);
  AS_IN(std, fdim, 0.5, x, y), AS_IN(std, fma, 0.5, x, y, z), AS_IN(std, ldexp, 0.5, x, n);
  // Either zero may come of comparing two, and adding zero makes it positive.
  FUNCTION("fmax", 0, sycl::fmax(x, y) + 0, std::fmax(x, y) + 0);
  FUNCTION("fmin", 0, sycl::fmin(x, y) + 0, std::fmin(x, y) + 0);
  FUNCTION("maxmag", 0, sycl::maxmag(x, y) + 0, reference::maxmag(x, y) + 0);
  FUNCTION("minmag", 0, sycl::minmag(x, y) + 0, reference::minmag(x, y) + 0);
  FUNCTION("ilogb", 0, sycl::isfinite(x) && x != 0 ? sycl::ilogb(x) : 0,
           std::isnormal(x) ? std::logb(x) : 0);

  T whole = 0;
  FUNCTION("fract", 0.5, sycl::fract(x, &whole),
           reference::fract(x, std::numeric_limits<T>::epsilon()));
  FUNCTION("fract's floor", 0, whole, std::floor(x));
  FUNCTION("modf", 0, sycl::modf(x, &whole), reference::modf(x));
  FUNCTION("modf's integer", 0, whole, std::trunc(x));
  int count = 0;
  FUNCTION("frexp", 0, sycl::frexp(x, &count), reference::mantissa(x));
  FUNCTION("frexp's exponent", 0, count, reference::exponent(x));
  FUNCTION("remquo", 0, sycl::remquo(x, y, &count), std::remainder(x, y));
  FUNCTION("remquo's quotient", 0, count, reference::quotient(x, y));
  FUNCTION("lgamma_r's sign", 0, (sycl::lgamma_r(x, &count), count), reference::gamma_sign(x));
  FUNCTION("nextafter", 0, sycl::nextafter(x, y), reference::nextafter<T>(x, y));
}

template <typename T, typename Visit> void each_function(arguments<T> input, Visit visit) {
  transcendental(input, visit);
  correctly_rounded(input, visit);
}

#ifdef __OPTIMIZE__
constexpr bool kernels_use_glibc = false;
#else
constexpr bool kernels_use_glibc = true;
#endif

constexpr std::size_t most_functions = 96;

/// `results` holds `most_functions` values for each input.
template <typename T>
bool within_bounds(const char *where, const std::vector<arguments<T>> &inputs, const T *results) {
  struct {
    const char *name = nullptr;
    wide error = -1, bound = 0, result = 0;
    arguments<wide> input{};
  } worst[most_functions];
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const arguments<wide> input{inputs[i].x, inputs[i].y, inputs[i].z, inputs[i].n};
    // glibc's cosine of this one double is 8 ulp out.
    if ((!results || kernels_use_glibc) && std::fabs(input.x) == hardest_angle<double>)
      continue;
    std::size_t function = 0;
    each_function(inputs[i], [&](const char *name, double bound, T on_host, auto exact) {
      const T result = results ? results[i * most_functions + function] : on_host;
      const wide error = error_of(result, exact(input));
      if (error > worst[function].error)
        worst[function] = {name, error, sizeof(T) == 2 ? std::fmin(bound, 1) : bound, result,
                           input};
      ++function;
    });
  }
  bool holds = true;
  for (const auto &[name, error, bound, result, input] : worst) {
    if (name)
      std::printf("%s%s, %zu bits, %s: %.2Lf ulp at (%La, %La, %d), giving %La\n",
                  error > bound ? "FAILED " : "", where, 8 * sizeof(T), name, error, input.x,
                  input.y, input.n, result);
    holds &= error <= bound;
  }
  return holds;
}

template <typename T> bool accurate(sycl::queue &queue, std::size_t samples) {
  const std::vector<arguments<T>> inputs = make_inputs<T>(samples);
  auto *in = sycl::malloc_shared<arguments<T>>(inputs.size(), queue);
  T *out = sycl::malloc_shared<T>(inputs.size() * most_functions, queue);
  std::copy(inputs.begin(), inputs.end(), in);
  queue.parallel_for(sycl::range(inputs.size()), [=](sycl::id<1> i) {
    T *next = out + i[0] * most_functions;
    each_function(in[i], [&](const char *, double, T value, auto) { *next++ = value; });
  });
  queue.wait();
  const bool on_host = within_bounds<T>("host", inputs, nullptr);
  const bool on_device = within_bounds<T>("device", inputs, out);
  sycl::free(in, queue);
  sycl::free(out, queue);
  return on_host && on_device;
}

/// Where the type can hold the true result of these functions, they give it.
template <typename T> bool exact(sycl::queue &queue) {
  const std::vector<exact_power<T>> powers = make_exact_powers<T>();
  std::vector<int> wrong(powers.size());
  {
    sycl::buffer cases{powers};
    sycl::buffer faults{wrong};
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor in{cases, group, sycl::read_only};
      const sycl::accessor out{faults, group, sycl::write_only};
      group.parallel_for(powers.size(), [=](sycl::id<1> i) {
        const auto [base, exponent, power] = in[i];
        bool holds = sycl::pow(base, exponent) == power && sycl::pown(base, int(exponent)) == power;
        if (base == 2)
          holds &= sycl::exp2(exponent) == power && sycl::log2(power) == exponent;
        if (base != 2 && exponent == 2)
          holds &= sycl::pow(power, 1 / exponent) == base && sycl::sqrt(power) == base &&
                   sycl::hypot(3 * base, 4 * base) == 5 * base;
        if (exponent == 3)
          holds &= sycl::cbrt(power) == base;
        out[i] = !holds;
      });
    });
  }
  for (std::size_t i = 0; i < powers.size(); ++i)
    if (wrong[i])
      std::printf("FAILED %zu bits, an exact case of %g^%g\n", 8 * sizeof(T),
                  double(powers[i].base), double(powers[i].exponent));
  return std::count(wrong.begin(), wrong.end(), 1) == 0;
}

int main(int, char **argv) {
  sycl::queue queue;
  const std::size_t samples = std::atol(argv[1]);
  const bool results[] = {accurate<sycl::half>(queue, samples),
                          accurate<float>(queue, samples),
                          accurate<double>(queue, samples),
                          exact<sycl::half>(queue),
                          exact<float>(queue),
                          exact<double>(queue)};
  std::fflush(stdout);
  EXPECT(std::count(std::begin(results), std::end(results), false) == 0);
}
