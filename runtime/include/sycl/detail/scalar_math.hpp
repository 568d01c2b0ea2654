// The maths functions that the C library lacks, built on it by exact argument reduction. Special
// values follow section 7.5 of OpenCL 1.2. T is float or double unless a function says otherwise.
#pragma once

#include <sycl/detail/device_builtins.hpp>
#include <sycl/detail/libm.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/half.hpp>

#include <limits>
#include <type_traits>

namespace sycl::detail::scalar {

template <typename T> inline constexpr T pi = T(3.14159265358979323846);
template <typename T> inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

/// `whole` has no fraction.
template <typename T> bool is_odd(T whole) { return libm::floor(whole / 2) * 2 != whole; }

template <typename T> T negate_if(bool condition, T x) { return condition ? -x : x; }

template <typename T> T over_pi(T x) { return x / pi<T>; }

template <typename T> T sinpi(T x) {
  const T whole = libm::rint(x), fraction = x - whole;
  if (fraction == 0)
    return libm::copysign(T(0), x);
  return negate_if(is_odd(whole), libm::sin(pi<T> * fraction));
}

template <typename T> T cospi(T x) {
  // A half-integer rounds to an even number, so its result is +0.
  const T whole = libm::rint(x);
  return negate_if(is_odd(whole), libm::sin(pi<T> * (T(0.5) - libm::fabs(x - whole))));
}

template <typename T> T tanpi(T x) {
  const T whole = libm::rint(x), fraction = x - whole, size = libm::fabs(fraction);
  if (fraction == 0)
    return negate_if(is_odd(whole), libm::copysign(T(0), x));
  // Near a pole, the distance to the pole is what must be exact.
  const bool steep = size > T(0.25);
  const T tangent = FALX_LIBM(tan)(pi<T> * (steep ? T(0.5) - size : size));
  return libm::copysign(steep ? 1 / tangent : tangent, fraction);
}

template <typename T> T pown(T x, int n) {
  // Up to here the roundings of the products stay within the function's 16 ulp.
  if (n >= 0 && n < 16) {
    const T x2 = x * x, x4 = x2 * x2;
    return (n & 1 ? x : 1) * (n & 2 ? x2 : 1) * (n & 4 ? x4 : 1) * (n & 8 ? x4 * x4 : 1);
  }
  // A float cannot hold every int, but it holds both of these parts.
  if (std::is_same_v<T, float> && (n > 1 << 24 || n < -(1 << 24)))
    return libm::pow(x, T(n - n % 128)) * libm::pow(x, T(n % 128));
  return libm::pow(x, T(n));
}

template <typename T> T powr(T x, T y) {
  const bool undefined = !(x >= 0) || __builtin_isnan(y) || (x == 1 && __builtin_isinf(y)) ||
                         (y == 0 && (x == 0 || __builtin_isinf(x)));
  return undefined ? not_a_number<T> : libm::pow(libm::fabs(x), y);
}

template <typename T> T frexp(T x, int &exponent) {
  const T mantissa = FALX_LIBM(frexp)(x, &exponent);
  if (!__builtin_isfinite(x))
    exponent = 0;
  return mantissa;
}

template <typename T> T rootn(T x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0))
    return not_a_number<T>;
  // pow magnifies the rounding of 1/n by the logarithm of its result, so keep that near 1.
  int exponent = 0;
  const T mantissa = scalar::frexp(libm::fabs(x), exponent);
  const T root =
      libm::ldexp(libm::pow(libm::ldexp(mantissa, exponent % n), 1 / T(n)), exponent / n);
  return n % 2 == 0 ? root : libm::copysign(root, x);
}

template <typename T> T cbrt(T x) {
  const T root = FALX_LIBM(cbrt)(x);
  if (std::is_same_v<T, float> || x == 0 || __builtin_isinf(x))
    return root;
  // glibc's double is off by up to 4 ulp, where 2 are allowed. One step of Newton's method.
  return root + (x / (root * root) - root) * T(1.0 / 3);
}

template <typename T> T maxmag(T x, T y) {
  const T a = libm::fabs(x), b = libm::fabs(y);
  return a > b ? x : b > a ? y : libm::fmax(x, y);
}

template <typename T> T minmag(T x, T y) {
  const T a = libm::fabs(x), b = libm::fabs(y);
  return a < b ? x : b < a ? y : libm::fmin(x, y);
}

/// The low seven bits of the quotient that `remainder` uses. The C library promises only three.
template <typename T> int quotient_bits(T x, T y) {
  const T divisor = libm::fabs(y), reduced = FALX_LIBM(fmod)(libm::fabs(x), 128 * divisor);
  const T quotient = reduced / divisor - FALX_LIBM(remainder)(reduced, divisor) / divisor;
  const int bits = __builtin_isnan(quotient) ? 0 : static_cast<int>(libm::rint(quotient)) & 127;
  return (x < 0) != (y < 0) ? -bits : bits;
}

/// Zero at the poles.
template <typename T> int gamma_sign(T x) {
  const T whole = libm::floor(x);
  return x > 0 ? 1 : x == whole || __builtin_isnan(x) ? 0 : is_odd(whole) ? -1 : 1;
}

// The rest depend on the precision of T, which may also be half.

template <typename T> T rsqrt(T value) {
  const computed_t<T> x = value;
  if constexpr (std::is_same_v<T, half>)
    return FALX_DEVICE_OR(__falx_native_f32(native_function::rsqrt, x), 1 / libm::sqrt(x));
  else if constexpr (std::is_same_v<T, float>)
    return FALX_DEVICE_OR(__falx_rsqrt_f32(x), 1 / libm::sqrt(x));
  else
    return FALX_DEVICE_OR(__falx_rsqrt_f64(x), 1 / libm::sqrt(x));
}

template <typename T> T fract(T value) {
  const computed_t<T> x = value, below_one = detail::step_magnitude(T(1), -1);
  if (x == 0 || __builtin_isnan(x))
    return value;
  if (__builtin_isinf(x))
    return libm::copysign<computed_t<T>>(0, x);
  return libm::fmin(x - libm::floor(x), below_one);
}

template <typename T> T nextafter(T from, T toward) {
  const computed_t<T> x = from, y = toward;
  if (__builtin_isunordered(x, y))
    return not_a_number<T>;
  if (x == y)
    return toward;
  if (x == 0)
    return negate_if(y < 0, std::numeric_limits<T>::denorm_min());
  return detail::step_magnitude(from, (x < y) == (x > 0) ? 1 : -1);
}

template <typename T> T fma(T a, T b, T c) {
  if constexpr (std::is_same_v<T, half>) {
    // A float would round twice. A double holds all the bits that can matter.
    return FALX_DEVICE_OR(__builtin_bit_cast(T, __builtin_fmaf16(__builtin_bit_cast(_Float16, a),
                                                                 __builtin_bit_cast(_Float16, b),
                                                                 __builtin_bit_cast(_Float16, c))),
                          T(double(a) * double(b) + double(c)));
  } else {
    return FALX_LIBM(fma)(a, b, c);
  }
}

} // namespace sycl::detail::scalar
