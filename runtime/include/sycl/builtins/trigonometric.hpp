// The circular and hyperbolic functions, and their inverses.
#pragma once

#include <sycl/detail/builtin_arguments.hpp>
#include <sycl/detail/libm.hpp>
#include <sycl/detail/scalar_math.hpp>

namespace sycl {

template <typename X, typename S = detail::real_t<X>> S sin(X x) {
  return detail::apply<S>(FALX_LIBM_WITH_HALF(sin), x);
}

template <typename X, typename S = detail::real_t<X>> S cos(X x) {
  return detail::apply<S>(FALX_LIBM_WITH_HALF(cos), x);
}

template <typename X, typename S = detail::real_t<X>> S tan(X x) {
  return detail::apply<S>(FALX_LIBM(tan), x);
}

template <typename X, typename S = detail::real_t<X>> S asin(X x) {
  return detail::apply<S>(FALX_LIBM(asin), x);
}

template <typename X, typename S = detail::real_t<X>> S acos(X x) {
  return detail::apply<S>(FALX_LIBM(acos), x);
}

template <typename X, typename S = detail::real_t<X>> S atan(X x) {
  return detail::apply<S>(FALX_LIBM(atan), x);
}

template <typename Y, typename X, typename S = detail::real_t<Y, X>, int... None>
S atan2(Y y, X x, detail::yield_to_std<None>...) {
  return detail::apply<S>(FALX_LIBM(atan2), y, x);
}

template <typename X, typename S = detail::real_t<X>> S sinpi(X x) {
  return detail::apply_wide<S>(FALX_OWN_MATH(sinpi), x);
}

template <typename X, typename S = detail::real_t<X>> S cospi(X x) {
  return detail::apply_wide<S>(FALX_OWN_MATH(cospi), x);
}

template <typename X, typename S = detail::real_t<X>> S tanpi(X x) {
  return detail::apply_wide<S>(FALX_OWN_MATH(tanpi), x);
}

template <typename X, typename S = detail::real_t<X>> S asinpi(X x) {
  return detail::apply_wide<S>(
      [](auto... v) { return detail::scalar::over_pi(FALX_LIBM(asin)(v...)); }, x);
}

template <typename X, typename S = detail::real_t<X>> S acospi(X x) {
  return detail::apply_wide<S>(
      [](auto... v) { return detail::scalar::over_pi(FALX_LIBM(acos)(v...)); }, x);
}

template <typename X, typename S = detail::real_t<X>> S atanpi(X x) {
  return detail::apply_wide<S>(
      [](auto... v) { return detail::scalar::over_pi(FALX_LIBM(atan)(v...)); }, x);
}

template <typename Y, typename X, typename S = detail::real_t<Y, X>> S atan2pi(Y y, X x) {
  return detail::apply_wide<S>(
      [](auto... v) { return detail::scalar::over_pi(FALX_LIBM(atan2)(v...)); }, y, x);
}

template <typename X, typename S = detail::real_t<X>> S sinh(X x) {
  return detail::apply<S>(FALX_LIBM(sinh), x);
}

template <typename X, typename S = detail::real_t<X>> S cosh(X x) {
  return detail::apply<S>(FALX_LIBM(cosh), x);
}

template <typename X, typename S = detail::real_t<X>> S tanh(X x) {
  return detail::apply<S>(FALX_LIBM(tanh), x);
}

template <typename X, typename S = detail::real_t<X>> S asinh(X x) {
  return detail::apply<S>(FALX_LIBM(asinh), x);
}

template <typename X, typename S = detail::real_t<X>> S acosh(X x) {
  return detail::apply<S>(FALX_LIBM(acosh), x);
}

template <typename X, typename S = detail::real_t<X>> S atanh(X x) {
  return detail::apply<S>(FALX_LIBM(atanh), x);
}

} // namespace sycl
