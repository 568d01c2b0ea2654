// The common functions. min, max and clamp serve integers too.
#pragma once

#include <sycl/detail/builtin_arguments.hpp>
#include <sycl/detail/libm.hpp>

namespace sycl {
namespace detail::scalar {

// For floating-point types these are fmin and fmax, which are one instruction on a GPU.

template <typename T> T min(T x, T y) {
  if constexpr (is_floating_v<T>)
    return FALX_LIBM(fmin)(x, y);
  else
    return y < x ? y : x;
}

template <typename T> T max(T x, T y) {
  if constexpr (is_floating_v<T>)
    return FALX_LIBM(fmax)(x, y);
  else
    return x < y ? y : x;
}

template <typename T> T clamp(T x, T low, T high) { return scalar::min(scalar::max(x, low), high); }

/// Each step rounds to T, even for halves, since SYCL defines the result by this formula.
template <typename T> T smoothstep(T edge0, T edge1, T x) {
  const T t = scalar::clamp<T>((x - edge0) / (edge1 - edge0), 0, 1);
  return t * t * (3 - 2 * t);
}

template <typename T> T sign(T x) {
  return __builtin_isnan(x) ? 0 : libm::copysign<T>(x == 0 ? 0 : 1, x);
}

} // namespace detail::scalar

template <typename X, typename Y, typename S = detail::if_number<detail::spread_t<X, Y>>>
S min(X x, Y y) {
  return detail::apply<S>([](auto a, auto b) { return detail::scalar::min(a, b); }, x, y);
}

template <typename X, typename Y, typename S = detail::if_number<detail::spread_t<X, Y>>>
S max(X x, Y y) {
  return detail::apply<S>([](auto a, auto b) { return detail::scalar::max(a, b); }, x, y);
}

template <typename X, typename Min, typename Max,
          typename S = detail::if_number<detail::spread_t<X, Min, Max>>>
S clamp(X x, Min minval, Max maxval) {
  return detail::apply<S>([](auto... v) { return detail::scalar::clamp(v...); }, x, minval, maxval);
}

// With the type spelt out, as in `max<float>(x, 0)`, the other arguments convert to it.

template <typename T, typename Y, typename = detail::if_converted<T, Y>>
T min(detail::undeduced_t<T> x, Y y) {
  return sycl::min(x, T(y));
}

template <typename T, typename Y, typename = detail::if_converted<T, Y>>
T max(detail::undeduced_t<T> x, Y y) {
  return sycl::max(x, T(y));
}

template <typename T, typename Min, typename Max, typename = detail::if_converted<T, Min, Max>>
T clamp(detail::undeduced_t<T> x, Min minval, Max maxval) {
  return sycl::clamp(x, T(minval), T(maxval));
}

template <typename X, typename S = detail::if_real<detail::value_t<X>>> S degrees(X radians) {
  return detail::apply_wide<S>([](auto v) { return v * decltype(v)(57.295779513082320877); },
                               radians);
}

template <typename X, typename S = detail::if_real<detail::value_t<X>>> S radians(X degrees) {
  return detail::apply_wide<S>([](auto v) { return v * decltype(v)(0.017453292519943295769); },
                               degrees);
}

template <typename X, typename Y, typename A,
          typename S = detail::if_real<detail::spread_t<detail::same_t<X, Y>, A>>>
S mix(X x, Y y, A a) {
  return detail::apply_wide<S>([](auto from, auto to, auto t) { return from + (to - from) * t; }, x,
                               y, a);
}

template <typename Edge, typename X, typename S = detail::if_real<detail::same_t<X, Edge>>>
S step(Edge edge, X x) {
  return detail::apply<S>([](auto limit, auto v) { return v < limit ? 0.0f : 1.0f; }, edge, x);
}

template <typename X, typename S = detail::if_real<detail::shape_t<X>>>
S step(typename X::value_type edge, X x) {
  return sycl::step(S(edge), S(x));
}

template <typename Edge0, typename Edge1, typename X,
          typename S = detail::if_real<detail::same_t<X, Edge0, Edge1>>>
S smoothstep(Edge0 edge0, Edge1 edge1, X x) {
  return detail::apply<S>([](auto... v) { return detail::scalar::smoothstep(v...); }, edge0, edge1,
                          x);
}

template <typename X, typename S = detail::if_real<detail::shape_t<X>>>
S smoothstep(typename X::value_type edge0, typename X::value_type edge1, X x) {
  return sycl::smoothstep(S(edge0), S(edge1), S(x));
}

template <typename X, typename S = detail::if_real<detail::value_t<X>>> S sign(X x) {
  return detail::apply_wide<S>([](auto v) { return detail::scalar::sign(v); }, x);
}

} // namespace sycl
