// Arguments that are hard for maths functions, their true results, and how far out a result is.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

using wide = long double;

/// The spacing of T around `value`.
template <typename T> wide ulp(wide value) {
  using limits = std::numeric_limits<T>;
  const int exponent = std::ilogb(std::fmax(std::fabs(value), wide(limits::min())));
  return std::ldexp(wide(1), exponent - limits::digits + 1);
}

/// In ulp. A wrong NaN, infinity or sign of zero is infinitely wrong.
template <typename T> wide error_of(T result, wide exact) {
  const wide value = result, rounded = T(exact);
  if (std::isnan(exact) || std::isnan(value))
    return std::isnan(exact) && std::isnan(value) ? 0 : INFINITY;
  if (std::isinf(rounded) || exact == 0)
    return value == rounded && std::signbit(value) == std::signbit(exact) ? 0 : INFINITY;
  return std::fabs(value - exact) / ulp<T>(exact);
}

/// The circular functions that the C library lacks.
namespace reference {

const wide pi = 3.14159265358979323846264338327950288L;

inline wide sinpi(wide x) {
  const wide turn = std::fmod(std::fabs(x), 2), within = std::fmod(turn, 1);
  const wide size = std::sin(pi * std::fmin(within, 1 - within));
  return std::copysign(wide(1), x) * (turn > 1 ? -size : size);
}
inline wide cospi(wide x) { return sinpi(std::fmod(std::fabs(x), 2) + 0.5L); }
inline wide tanpi(wide x) { return sinpi(x) / cospi(x); }

} // namespace reference

template <typename T> struct arguments {
  T x, y, z;
  int n;
};

/// Of all the floats or doubles, this is the nearest to a multiple of pi/2.
template <typename T>
constexpr double hardest_angle = sizeof(T) == 8 ? 0x1.6ac5b262ca1ffp849 : 0x1.f37c8ap95;

/// A random number of one of several kinds.
template <typename T> T draw(std::mt19937_64 &random) {
  using limits = std::numeric_limits<T>;
  const auto below = [&](int count) { return int(random() % count); };
  const wide unit = std::ldexp(wide(std::int64_t(random())), -63);
  const wide near_one = 1 + std::ldexp(unit, -below(limits::digits + 2));
  const wide sign = below(2) ? 1 : -1;
  switch (below(10)) {
  case 0:
    return unit;
  case 1:
    return 4 * unit;
  case 2:
    return 30 * unit;
  case 3: // Of any size.
    return std::ldexp(unit, below(2 * limits::max_exponent) - limits::max_exponent + 1);
  case 4: // Subnormal, or nearly.
    return std::ldexp(unit, limits::min_exponent + 4 - below(limits::digits));
  case 5: // Up to where exponentials and the gamma function leave the range.
    return unit * (limits::max_exponent + limits::digits) / (1 + below(6));
  case 6: // Near a zero or a pole of a circular function.
    return std::rint(std::ldexp(unit, below(limits::digits))) * reference::pi / 2;
  case 7: // Near the zeros, poles and seams at small multiples of a half.
    return sign * near_one * (1 + below(10)) / 2;
  case 8:
    return std::ldexp(unit, below(2 * limits::digits) - limits::digits);
  default:
    return std::rint(40 * unit) / 2;
  }
}

/// Every pair of special values, and then `count` random arguments.
template <typename T> std::vector<arguments<T>> make_inputs(std::size_t count) {
  using limits = std::numeric_limits<T>;
  std::vector<T> special{limits::quiet_NaN()};
  for (const T value :
       {T(0), T(0.5), T(1), T(1 + limits::epsilon()), T(1.5), T(2), T(3), limits::denorm_min(),
        limits::min(), T(hardest_angle<T>), limits::max(), limits::infinity()})
    special.insert(special.end(), {value, -value});
  const int counts[] = {0, 1, -1, 2, -2, 3, -3, 7, 15, 16, -40, 501, 500000017, INT32_MIN};

  std::vector<arguments<T>> inputs;
  std::mt19937_64 random(1);
  const auto add = [&](T x, T y, T z) {
    inputs.push_back({x, y, z, counts[random() % std::size(counts)]});
  };
  for (const T x : special)
    for (const T y : special)
      add(x, y, special[random() % special.size()]);
  for (; count > 0; --count) {
    const T x = draw<T>(random), y = draw<T>(random);
    // pow is at its worst where its result is near the end of the range.
    const wide steepest = (limits::max_exponent - 1) / std::log2(std::fabs(wide(x)));
    add(x, count % 8 ? y : T(std::copysign(steepest, wide(y))), draw<T>(random));
  }
  return inputs;
}

/// A base, an exponent and their power, none of which T has to round.
template <typename T> struct exact_power {
  T base, exponent, power;
};

/// Every power of two, and the powers of other small whole numbers that are whole in T.
template <typename T> std::vector<exact_power<T>> make_exact_powers() {
  using limits = std::numeric_limits<T>;
  std::vector<exact_power<T>> powers;
  for (int n = limits::min_exponent - limits::digits; n < limits::max_exponent; ++n)
    powers.push_back({T(2), T(n), T(std::ldexp(1.0, n))});
  for (int base = 3; base < 1000; ++base) {
    wide power = base;
    for (int n = 1; wide(T(power)) == power; ++n, power *= base)
      powers.push_back({T(base), T(n), T(power)});
  }
  return powers;
}
