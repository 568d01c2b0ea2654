// sycl_ext_oneapi_bfloat16_math_functions, for a bfloat16 and for a vec, swizzle or marray of them.
//
// Each function also has an overload for scalars that is no template. Where the namespace sycl is
// in scope too, that wins over the core function, which would give a float.
#pragma once

#include <sycl/detail/builtin_arguments.hpp>
#include <sycl/detail/scalar_math.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>

namespace sycl::detail {

/// The one type that all the arguments have, if its elements are bfloat16.
template <typename... X>
using bfloat16_t =
    std::enable_if_t<std::is_same_v<element_t<same_t<X...>>, ext::oneapi::bfloat16>, same_t<X...>>;

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

#define FALX_UNARY(name)                                                                           \
  inline bfloat16 name(bfloat16 x) { return __builtin_##name##f(x); }                              \
  template <typename X, typename S = sycl::detail::bfloat16_t<X>> S name(X x) {                    \
    return sycl::detail::apply<S>([](bfloat16 v) { return experimental::name(v); }, x);            \
  }
#define FALX_BINARY(name)                                                                          \
  inline bfloat16 name(bfloat16 x, bfloat16 y) { return __builtin_##name##f(x, y); }               \
  template <typename X, typename Y, typename S = sycl::detail::bfloat16_t<X, Y>>                   \
  S name(X x, Y y) {                                                                               \
    return sycl::detail::apply<S>([](auto... v) { return experimental::name(v...); }, x, y);       \
  }

// clang-format off
FALX_UNARY(fabs) FALX_UNARY(ceil) FALX_UNARY(floor) FALX_UNARY(rint) FALX_UNARY(trunc)
FALX_UNARY(sin) FALX_UNARY(cos) FALX_UNARY(sqrt)
FALX_UNARY(exp) FALX_UNARY(exp2) FALX_UNARY(exp10) FALX_UNARY(log) FALX_UNARY(log2) FALX_UNARY(log10)
FALX_BINARY(fmin) FALX_BINARY(fmax)

#undef FALX_UNARY
#undef FALX_BINARY

inline bfloat16 rsqrt(bfloat16 x) { return sycl::detail::scalar::rsqrt<float>(x); }
// clang-format on

template <typename X, typename S = sycl::detail::bfloat16_t<X>> S rsqrt(X x) {
  return sycl::detail::apply<S>([](bfloat16 v) { return experimental::rsqrt(v); }, x);
}

inline bool isnan(bfloat16 x) { return __builtin_isnan(float(x)); }

template <typename X, typename S = sycl::detail::bfloat16_t<X>> sycl::detail::mask_t<S> isnan(X x) {
  return sycl::detail::test<S>([](float v) { return __builtin_isnan(v); }, x);
}

/// Correctly rounded.
inline bfloat16 fma(bfloat16 a, bfloat16 b, bfloat16 c) {
  const float sum = __builtin_fmaf(a, b, c);
  if ((__builtin_bit_cast(std::uint32_t, sum) & 0xffff) != 0x8000)
    return sum;
  // The float is midway between two results, so what its own rounding lost decides. The product is
  // exact in a double, and so is the difference between the sum and its larger term.
  const double product = double(a) * double(b), addend = c;
  const double lost = __builtin_fabs(product) > __builtin_fabs(addend) ? (product - sum) + addend
                                                                       : (addend - sum) + product;
  return lost == 0 ? sum : sycl::detail::step_magnitude(sum, (lost > 0) == (sum > 0) ? 1 : -1);
}

template <typename A, typename B, typename C, typename S = sycl::detail::bfloat16_t<A, B, C>>
S fma(A a, B b, C c) {
  return sycl::detail::apply<S>([](auto... v) { return experimental::fma(v...); }, a, b, c);
}

} // namespace sycl::ext::oneapi::experimental
