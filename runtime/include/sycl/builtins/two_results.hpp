// The maths functions that write a second result through a pointer or multi_ptr.
//
// For scalars the specification makes the pointer's type the first template parameter. The second
// overload of each function serves calls that name it.
#pragma once

#include <sycl/builtins/exponential.hpp>
#include <sycl/builtins/floating_point.hpp>
#include <sycl/builtins/trigonometric.hpp>
#include <sycl/detail/builtin_arguments.hpp>
#include <sycl/detail/scalar_math.hpp>

namespace sycl {

template <typename X, typename Y, typename Ptr, typename S = detail::real_t<X, Y>>
detail::with_output_t<S, detail::rebind_t<S, int>, Ptr> remquo(X x, Y y, Ptr quo) {
  using T = detail::computed_t<detail::element_t<S>>;
  const S dividend(x), divisor(y);
  *quo = detail::map<detail::rebind_t<S, int>>(
      [](T a, T b) { return detail::scalar::quotient_bits(a, b); }, dividend, divisor);
  return sycl::remainder(dividend, divisor);
}
template <typename Ptr, typename X, typename Y>
detail::real_t<X, Y> remquo(X x, Y y, detail::undeduced_t<Ptr> quo) {
  return sycl::remquo(x, y, quo);
}

template <typename X, typename Ptr, typename S = detail::real_t<X>>
detail::with_output_t<S, S, Ptr> fract(X x, Ptr iptr) {
  const S value(x);
  *iptr = sycl::floor(value);
  return detail::map<S>([](auto v) { return detail::scalar::fract(v); }, value);
}
template <typename Ptr, typename X> detail::real_t<X> fract(X x, detail::undeduced_t<Ptr> iptr) {
  return sycl::fract(x, iptr);
}

template <typename X, typename Ptr, typename S = detail::real_t<X>>
detail::with_output_t<S, S, Ptr> modf(X x, Ptr iptr) {
  const S value(x), whole = sycl::trunc(value);
  *iptr = whole;
  return detail::apply_wide<S>(
      [](auto v, auto w) { return detail::libm::copysign(v == w ? 0 : v - w, v); }, value, whole);
}
template <typename Ptr, typename X> detail::real_t<X> modf(X x, detail::undeduced_t<Ptr> iptr) {
  return sycl::modf(x, iptr);
}

template <typename X, typename Ptr, typename S = detail::real_t<X>>
detail::with_output_t<S, detail::rebind_t<S, int>, Ptr> frexp(X x, Ptr exp) {
  using T = detail::computed_t<detail::element_t<S>>;
  const S value(x);
  int exponent = 0;
  *exp = detail::map<detail::rebind_t<S, int>>(
      [&](T v) { return detail::scalar::frexp(v, exponent), exponent; }, value);
  return detail::map<S>([&](T v) { return detail::scalar::frexp(v, exponent); }, value);
}
template <typename Ptr, typename X> detail::real_t<X> frexp(X x, detail::undeduced_t<Ptr> exp) {
  return sycl::frexp(x, exp);
}

template <typename X, typename Ptr, typename S = detail::real_t<X>>
detail::with_output_t<S, S, Ptr> sincos(X x, Ptr cosval) {
  const S value(x);
  *cosval = sycl::cos(value);
  return sycl::sin(value);
}
template <typename Ptr, typename X> detail::real_t<X> sincos(X x, detail::undeduced_t<Ptr> cosval) {
  return sycl::sincos(x, cosval);
}

template <typename X, typename Ptr, typename S = detail::real_t<X>>
detail::with_output_t<S, detail::rebind_t<S, int>, Ptr> lgamma_r(X x, Ptr signp) {
  const S value(x);
  *signp = detail::map<detail::rebind_t<S, int>>(
      [](detail::computed_t<detail::element_t<S>> v) { return detail::scalar::gamma_sign(v); },
      value);
  return sycl::lgamma(value);
}
template <typename Ptr, typename X>
detail::real_t<X> lgamma_r(X x, detail::undeduced_t<Ptr> signp) {
  return sycl::lgamma_r(x, signp);
}

} // namespace sycl
