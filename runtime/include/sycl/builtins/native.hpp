// Fast approximations: one instruction of the device, or a few.
#pragma once

#include <sycl/builtins/math.hpp>
#include <sycl/detail/builtin_arguments.hpp>
#include <sycl/detail/device_builtins.hpp>

namespace sycl {
namespace native {

#define FALX_NATIVE(name, x, on_host)                                                              \
  FALX_DEVICE_OR(detail::__falx_native_f32(detail::native_function::name, x), on_host)

template <typename X, typename S = detail::single_t<X>> S sin(X x) {
  return detail::apply<S>([](float v) { return FALX_NATIVE(sin, v, __builtin_sinf(v)); }, x);
}

template <typename X, typename S = detail::single_t<X>> S cos(X x) {
  return detail::apply<S>([](float v) { return FALX_NATIVE(cos, v, __builtin_cosf(v)); }, x);
}

template <typename X, typename S = detail::single_t<X>> S exp2(X x) {
  return detail::apply<S>([](float v) { return FALX_NATIVE(exp2, v, __builtin_exp2f(v)); }, x);
}

template <typename X, typename S = detail::single_t<X>> S log2(X x) {
  return detail::apply<S>([](float v) { return FALX_NATIVE(log2, v, __builtin_log2f(v)); }, x);
}

template <typename X, typename S = detail::single_t<X>> S sqrt(X x) {
  return detail::apply<S>([](float v) { return FALX_NATIVE(sqrt, v, __builtin_sqrtf(v)); }, x);
}

template <typename X, typename S = detail::single_t<X>> S rsqrt(X x) {
  return detail::apply<S>([](float v) { return FALX_NATIVE(rsqrt, v, 1 / __builtin_sqrtf(v)); }, x);
}

template <typename X, typename S = detail::single_t<X>> S recip(X x) {
  return detail::apply<S>([](float v) { return FALX_NATIVE(recip, v, 1 / v); }, x);
}

#undef FALX_NATIVE

template <typename X, typename Y, typename S = detail::single_t<X, Y>> S divide(X x, Y y) {
  return S(x) * native::recip(S(y));
}

template <typename X, typename S = detail::single_t<X>> S tan(X x) {
  return native::divide(native::sin(S(x)), native::cos(S(x)));
}

template <typename X, typename S = detail::single_t<X>> S exp(X x) {
  return native::exp2(S(x) * 1.44269504f);
}

template <typename X, typename S = detail::single_t<X>> S exp10(X x) {
  return native::exp2(S(x) * 3.32192809f);
}

template <typename X, typename S = detail::single_t<X>> S log(X x) {
  return native::log2(S(x)) * 0.693147181f;
}

template <typename X, typename S = detail::single_t<X>> S log10(X x) {
  return native::log2(S(x)) * 0.301029996f;
}

template <typename X, typename Y, typename S = detail::single_t<X, Y>> S powr(X x, Y y) {
  return native::exp2(S(y) * native::log2(S(x)));
}

} // namespace native

/// These promise 8192 ulp. Instructions miss that near the zeros of the logarithms and the circular
/// functions, so those are the precise ones.
namespace half_precision {
using native::divide;
using native::exp;
using native::exp10;
using native::exp2;
using native::recip;
using native::rsqrt;
using native::sqrt;
using sycl::cos;
using sycl::log;
using sycl::log10;
using sycl::log2;
using sycl::powr;
using sycl::sin;
using sycl::tan;
} // namespace half_precision

} // namespace sycl
