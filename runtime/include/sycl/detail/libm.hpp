// The C maths library, for float and double alike, without the weight of <cmath>.
#pragma once

/// A function object that calls `name` on a double, and its float form on anything narrower.
#define FALX_LIBM(name)                                                                            \
  [](auto first, auto... rest) {                                                                   \
    if constexpr (sizeof(first) == sizeof(double))                                                 \
      return __builtin_##name(first, rest...);                                                     \
    else                                                                                           \
      return __builtin_##name##f(first, rest...);                                                  \
  }

/// The functions that others are built from. T is float or double.
namespace sycl::detail::libm {

template <typename T> T ceil(T x) { return FALX_LIBM(ceil)(x); }
template <typename T> T fabs(T x) { return FALX_LIBM(fabs)(x); }
template <typename T> T floor(T x) { return FALX_LIBM(floor)(x); }
template <typename T> T rint(T x) { return FALX_LIBM(rint)(x); }
template <typename T> T sin(T x) { return FALX_LIBM(sin)(x); }
template <typename T> T sqrt(T x) { return FALX_LIBM(sqrt)(x); }
template <typename T> T copysign(T x, T y) { return FALX_LIBM(copysign)(x, y); }
template <typename T> T fmax(T x, T y) { return FALX_LIBM(fmax)(x, y); }
template <typename T> T fmin(T x, T y) { return FALX_LIBM(fmin)(x, y); }
template <typename T> T pow(T x, T y) { return FALX_LIBM(pow)(x, y); }
template <typename T> T ldexp(T x, int k) { return FALX_LIBM(ldexp)(x, k); }

} // namespace sycl::detail::libm
