// The integer functions. min, max and clamp serve floating-point types too, and are in common.hpp.
#pragma once

#include <sycl/builtins/common.hpp>
#include <sycl/detail/builtin_arguments.hpp>
#include <sycl/detail/scalar_integer.hpp>

#include <cstdint>
#include <type_traits>

namespace sycl {

/// Takes floating-point types as well, as DPC++ does.
template <typename X, typename S = detail::if_number<detail::same_t<X>>> S abs(X x) {
  return detail::apply<S>([](auto v) { return detail::scalar::abs(v); }, x);
}

template <typename X, typename Y, typename S = detail::if_integer<detail::same_t<X, Y>>>
S abs_diff(X x, Y y) {
  return detail::apply<S>([](auto... v) { return detail::scalar::abs_diff(v...); }, x, y);
}

template <typename X, typename Y, typename S = detail::if_integer<detail::same_t<X, Y>>>
S add_sat(X x, Y y) {
  return detail::apply<S>([](auto... v) { return detail::scalar::add_sat(v...); }, x, y);
}

template <typename X, typename Y, typename S = detail::if_integer<detail::same_t<X, Y>>>
S sub_sat(X x, Y y) {
  return detail::apply<S>([](auto... v) { return detail::scalar::sub_sat(v...); }, x, y);
}

template <typename A, typename B, typename C,
          typename S = detail::if_integer<detail::same_t<A, B, C>>>
S mad_sat(A a, B b, C c) {
  return detail::apply<S>([](auto... v) { return detail::scalar::mad_sat(v...); }, a, b, c);
}

template <typename X, typename Y, typename S = detail::if_integer<detail::same_t<X, Y>>>
S hadd(X x, Y y) {
  return detail::apply<S>([](auto a, auto b) { return (a & b) + ((a ^ b) >> 1); }, x, y);
}

template <typename X, typename Y, typename S = detail::if_integer<detail::same_t<X, Y>>>
S rhadd(X x, Y y) {
  return detail::apply<S>([](auto a, auto b) { return (a | b) - ((a ^ b) >> 1); }, x, y);
}

template <typename X, typename Y, typename S = detail::if_integer<detail::same_t<X, Y>>>
S mul_hi(X x, Y y) {
  return detail::apply<S>([](auto... v) { return detail::scalar::mul_hi(v...); }, x, y);
}

template <typename A, typename B, typename C,
          typename S = detail::if_integer<detail::same_t<A, B, C>>>
S mad_hi(A a, B b, C c) {
  return detail::apply<S>([](auto... v) { return detail::scalar::mad_hi(v...); }, a, b, c);
}

template <typename X, typename S = detail::if_integer<detail::same_t<X>>> S clz(X x) {
  return detail::apply<S>([](auto... v) { return detail::scalar::clz(v...); }, x);
}

template <typename X, typename S = detail::if_integer<detail::same_t<X>>> S ctz(X x) {
  return detail::apply<S>([](auto... v) { return detail::scalar::ctz(v...); }, x);
}

template <typename X, typename S = detail::if_integer<detail::same_t<X>>> S popcount(X x) {
  return detail::apply<S>([](auto... v) { return detail::scalar::popcount(v...); }, x);
}

template <typename X, typename N, typename S = detail::if_integer<detail::same_t<X, N>>>
S rotate(X x, N n) {
  return detail::apply<S>([](auto... v) { return detail::scalar::rotate(v...); }, x, n);
}

template <
    typename Hi, typename Lo, typename S = detail::if_integer<detail::value_t<Hi>>,
    typename T = detail::element_t<S>,
    std::enable_if_t<(sizeof(T) < 8) && std::is_same_v<detail::value_t<Lo>,
                                                       detail::rebind_t<S, detail::bits_t<T>>>,
                     int> = 0>
auto upsample(Hi hi, Lo lo) {
  using wide = detail::scalar::twice_t<T>;
  return detail::map<detail::rebind_t<S, wide>>(
      [](wide high, wide low) { return high * (wide(1) << detail::scalar::width<T>)+low; }, hi, lo);
}

template <typename X, typename Y, typename S = detail::if_32_bits<detail::same_t<X, Y>>>
S mul24(X x, Y y) {
  return detail::apply<S>([](auto... v) { return detail::scalar::mad24(v..., {}); }, x, y);
}

template <typename X, typename Y, typename Z,
          typename S = detail::if_32_bits<detail::same_t<X, Y, Z>>>
S mad24(X x, Y y, Z z) {
  return detail::apply<S>([](auto... v) { return detail::scalar::mad24(v...); }, x, y, z);
}

} // namespace sycl
