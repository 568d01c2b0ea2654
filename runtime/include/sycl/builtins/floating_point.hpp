// The maths functions that round, divide, compare or take apart floating-point numbers.
#pragma once

#include <sycl/detail/builtin_arguments.hpp>
#include <sycl/detail/libm.hpp>
#include <sycl/detail/scalar_math.hpp>

#include <cstdint>
#include <limits>

namespace sycl {

template <typename X, typename S = detail::real_t<X>> S ceil(X x) {
  return detail::apply<S>(FALX_LIBM(ceil), x);
}

template <typename X, typename S = detail::real_t<X>> S floor(X x) {
  return detail::apply<S>(FALX_LIBM(floor), x);
}

template <typename X, typename S = detail::real_t<X>> S trunc(X x) {
  return detail::apply<S>(FALX_LIBM(trunc), x);
}

template <typename X, typename S = detail::real_t<X>> S round(X x) {
  return detail::apply<S>(FALX_LIBM(round), x);
}

template <typename X, typename S = detail::real_t<X>> S rint(X x) {
  return detail::apply<S>(FALX_LIBM(rint), x);
}

template <typename X, typename S = detail::real_t<X>> S fabs(X x) {
  return detail::apply<S>(FALX_LIBM(fabs), x);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>, int... None>
S copysign(X x, Y y, detail::yield_to_std<None>...) {
  return detail::apply<S>(FALX_LIBM(copysign), x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>, int... None>
S fdim(X x, Y y, detail::yield_to_std<None>...) {
  return detail::apply<S>(FALX_LIBM(fdim), x, y);
}

template <typename X, typename Y, typename S = detail::spread_real_t<X, Y>, int... None>
S fmax(X x, Y y, detail::yield_to_std<None>...) {
  return detail::apply<S>(FALX_LIBM(fmax), x, y);
}

template <typename X, typename Y, typename S = detail::spread_real_t<X, Y>, int... None>
S fmin(X x, Y y, detail::yield_to_std<None>...) {
  return detail::apply<S>(FALX_LIBM(fmin), x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>> S maxmag(X x, Y y) {
  return detail::apply_wide<S>([](auto... v) { return detail::scalar::maxmag(v...); }, x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>> S minmag(X x, Y y) {
  return detail::apply_wide<S>([](auto... v) { return detail::scalar::minmag(v...); }, x, y);
}

template <typename A, typename B, typename C, typename S = detail::real_t<A, B, C>, int... None>
S fma(A a, B b, C c, detail::yield_to_std<None>...) {
#ifdef __SYCL_DEVICE_ONLY__
  if constexpr (detail::is_packed_v<S>)
    return __builtin_bit_cast(
        S, __builtin_elementwise_fma(detail::pack<S>(a), detail::pack<S>(b), detail::pack<S>(c)));
#endif
  return detail::apply<S>([](auto... v) { return detail::scalar::fma(v...); }, a, b, c);
}

template <typename A, typename B, typename C, typename S = detail::real_t<A, B, C>>
S mad(A a, B b, C c) {
  return detail::apply_wide<S>([](auto x, auto y, auto z) { return x * y + z; }, a, b, c);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>, int... None>
S fmod(X x, Y y, detail::yield_to_std<None>...) {
  return detail::apply<S>(FALX_LIBM(fmod), x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>, int... None>
S remainder(X x, Y y, detail::yield_to_std<None>...) {
  return detail::apply<S>(FALX_LIBM(remainder), x, y);
}

template <typename X, typename N, typename S = detail::with_int_t<detail::real_t<X>, N>>
S ldexp(X x, N k) {
  return detail::map<S>([](detail::computed_t<detail::element_t<S>> v,
                           int count) { return detail::libm::ldexp(v, count); },
                        S(x), detail::rebind_t<S, int>(k));
}

template <typename X, typename S = detail::real_t<X>> S logb(X x) {
  return detail::apply<S>(FALX_LIBM(logb), x);
}

template <typename X, typename S = detail::real_t<X>> detail::rebind_t<S, int> ilogb(X x) {
  return detail::map<detail::rebind_t<S, int>>(FALX_LIBM(ilogb), S(x));
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>, int... None>
S nextafter(X x, Y y, detail::yield_to_std<None>...) {
  return detail::apply<S>([](auto... v) { return detail::scalar::nextafter(v...); }, x, y);
}

inline half nan(std::uint16_t) { return std::numeric_limits<half>::quiet_NaN(); }
inline float nan(std::uint32_t) { return std::numeric_limits<float>::quiet_NaN(); }
inline double nan(unsigned long) { return std::numeric_limits<double>::quiet_NaN(); }
inline double nan(unsigned long long) { return std::numeric_limits<double>::quiet_NaN(); }

template <typename X, typename T = decltype(sycl::nan(typename X::value_type()))>
detail::rebind_t<detail::if_integer<detail::shape_t<X>>, T> nan(X) {
  return detail::rebind_t<detail::shape_t<X>, T>(std::numeric_limits<T>::quiet_NaN());
}

} // namespace sycl
