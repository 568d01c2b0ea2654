// Exponentials, logarithms, powers, roots, and the error and gamma functions.
#pragma once

#include <sycl/detail/builtin_arguments.hpp>
#include <sycl/detail/libm.hpp>
#include <sycl/detail/scalar_math.hpp>

namespace sycl {

template <typename X, typename S = detail::real_t<X>> S exp(X x) {
  return detail::apply<S>(FALX_LIBM_WITH_HALF(exp), x);
}

template <typename X, typename S = detail::real_t<X>> S exp2(X x) {
  return detail::apply<S>(FALX_LIBM_WITH_HALF(exp2), x);
}

template <typename X, typename S = detail::real_t<X>> S exp10(X x) {
  return detail::apply<S>(FALX_LIBM_WITH_HALF(exp10), x);
}

template <typename X, typename S = detail::real_t<X>> S expm1(X x) {
  return detail::apply<S>(FALX_LIBM(expm1), x);
}

template <typename X, typename S = detail::real_t<X>> S log(X x) {
  return detail::apply<S>(FALX_LIBM_WITH_HALF(log), x);
}

template <typename X, typename S = detail::real_t<X>> S log2(X x) {
  return detail::apply<S>(FALX_LIBM_WITH_HALF(log2), x);
}

template <typename X, typename S = detail::real_t<X>> S log10(X x) {
  return detail::apply<S>(FALX_LIBM_WITH_HALF(log10), x);
}

template <typename X, typename S = detail::real_t<X>> S log1p(X x) {
  return detail::apply<S>(FALX_LIBM(log1p), x);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>, int... None>
S pow(X x, Y y, detail::yield_to_std<None>...) {
  return detail::apply<S>(FALX_LIBM(pow), x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>> S powr(X x, Y y) {
  return detail::apply_wide<S>([](auto... v) { return detail::scalar::powr(v...); }, x, y);
}

template <typename X, typename N, typename S = detail::with_int_t<detail::real_t<X>, N>>
S pown(X x, N y) {
  return detail::map<S>([](detail::computed_t<detail::element_t<S>> v,
                           int count) { return detail::scalar::pown(v, count); },
                        S(x), detail::rebind_t<S, int>(y));
}

template <typename X, typename S = detail::real_t<X>> S sqrt(X x) {
  return detail::apply<S>(FALX_LIBM_WITH_HALF(sqrt), x);
}

template <typename X, typename S = detail::real_t<X>> S rsqrt(X x) {
  return detail::apply<S>([](auto... v) { return detail::scalar::rsqrt(v...); }, x);
}

template <typename X, typename S = detail::real_t<X>> S cbrt(X x) {
  return detail::apply_wide<S>(FALX_OWN_MATH(cbrt), x);
}

template <typename X, typename N, typename S = detail::with_int_t<detail::real_t<X>, N>>
S rootn(X x, N y) {
  return detail::map<S>([](detail::computed_t<detail::element_t<S>> v,
                           int count) { return detail::scalar::rootn(v, count); },
                        S(x), detail::rebind_t<S, int>(y));
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>, int... None>
S hypot(X x, Y y, detail::yield_to_std<None>...) {
  return detail::apply<S>(FALX_LIBM(hypot), x, y);
}

template <typename X, typename S = detail::real_t<X>> S erf(X x) {
  return detail::apply<S>(FALX_LIBM(erf), x);
}

template <typename X, typename S = detail::real_t<X>> S erfc(X x) {
  return detail::apply<S>(FALX_LIBM(erfc), x);
}

template <typename X, typename S = detail::real_t<X>> S tgamma(X x) {
  return detail::apply<S>(FALX_LIBM(tgamma), x);
}

template <typename X, typename S = detail::real_t<X>> S lgamma(X x) {
  return detail::apply<S>(FALX_LIBM(lgamma), x);
}

} // namespace sycl
