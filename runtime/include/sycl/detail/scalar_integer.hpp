// The integer functions for one element, in the forms that LLVM turns into single instructions.
#pragma once

#include <sycl/detail/libm.hpp>
#include <sycl/detail/shape.hpp>

#include <limits>
#include <type_traits>

namespace sycl::detail::scalar {

template <typename T> inline constexpr int width = 8 * sizeof(T);

/// The integer of twice the width of T, and the same signedness.
template <typename T, bool = sizeof(T) == 8> struct twice {
  using type = std::conditional_t<std::is_signed_v<T>, signed_of_size_t<2 * sizeof(T)>,
                                  std::make_unsigned_t<signed_of_size_t<2 * sizeof(T)>>>;
};
template <typename T> struct twice<T, true> {
  using type = std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
};
template <typename T> using twice_t = typename twice<T>::type;

template <typename T> T abs_diff(T x, T y) {
  return static_cast<T>(x < y ? bits_t<T>(y) - bits_t<T>(x) : bits_t<T>(x) - bits_t<T>(y));
}

template <typename T> T abs(T x) {
  if constexpr (is_floating_v<T>)
    return FALX_LIBM(fabs)(x);
  else
    return scalar::abs_diff(x, T(0));
}

template <typename T> T add_sat(T x, T y) {
  using limits = std::numeric_limits<T>;
  T sum = 0;
  return __builtin_add_overflow(x, y, &sum) ? (y > 0 ? limits::max() : limits::min()) : sum;
}

template <typename T> T sub_sat(T x, T y) {
  using limits = std::numeric_limits<T>;
  T difference = 0;
  return __builtin_sub_overflow(x, y, &difference) ? (y > 0 ? limits::min() : limits::max())
                                                   : difference;
}

template <typename T> T mad_sat(T a, T b, T c) {
  const twice_t<T> least = std::numeric_limits<T>::min(), most = std::numeric_limits<T>::max();
  const auto exact = static_cast<twice_t<T>>(twice_t<T>(a) * b + c);
  return static_cast<T>(exact < least ? least : exact > most ? most : exact);
}

template <typename T> T mul_hi(T x, T y) { return static_cast<T>(twice_t<T>(x) * y >> width<T>); }

template <typename T> T mad_hi(T a, T b, T c) {
  return static_cast<T>(bits_t<T>(scalar::mul_hi(a, b)) + bits_t<T>(c));
}

/// Dropping the high bits shows LLVM that a GPU's full-rate 24-bit multiplier will do.
template <typename T> T mad24(T x, T y, T z) {
  const auto low_bits = [](T value) { return bits_t<T>(T(bits_t<T>(value) << 8) >> 8); };
  return static_cast<T>(low_bits(x) * low_bits(y) + bits_t<T>(z));
}

template <typename T> int clz(T x) {
  if constexpr (sizeof(T) == 8)
    return x == 0 ? 64 : __builtin_clzll(bits_t<T>(x));
  else
    return x == 0 ? width<T> : __builtin_clz(bits_t<T>(x)) - (32 - width<T>);
}

template <typename T> int ctz(T x) {
  if constexpr (sizeof(T) == 8)
    return x == 0 ? 64 : __builtin_ctzll(bits_t<T>(x));
  else
    return x == 0 ? width<T> : __builtin_ctz(bits_t<T>(x));
}

template <typename T> int popcount(T x) { return __builtin_popcountll(bits_t<T>(x)); }

template <typename T> T rotate(T x, T count) {
  const auto bits = bits_t<T>(x);
  const unsigned left = unsigned(count) % width<T>, right = -unsigned(count) % width<T>;
  return static_cast<T>(bits << left | bits >> right);
}

} // namespace sycl::detail::scalar
