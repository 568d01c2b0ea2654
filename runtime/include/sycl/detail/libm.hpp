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

#ifdef __SYCL_DEVICE_ONLY__
/// As FALX_LIBM, except that a kernel keeps a half as it is. The device compiler then spends fewer
/// instructions on it than on a float.
#define FALX_LIBM_WITH_HALF(name)                                                                  \
  [](auto x) {                                                                                     \
    if constexpr (sizeof(x) == sizeof(_Float16))                                                   \
      return __builtin_bit_cast(decltype(x),                                                       \
                                __builtin_elementwise_##name(__builtin_bit_cast(_Float16, x)));    \
    else                                                                                           \
      return FALX_LIBM(name)(x);                                                                   \
  }
#else
#define FALX_LIBM_WITH_HALF FALX_LIBM
#endif

/// A function object for one that the host builds in scalar_math.hpp, and that kernels have whole.
#ifdef __SYCL_DEVICE_ONLY__
#define FALX_OWN_MATH(name)                                                                        \
  [](auto x) {                                                                                     \
    if constexpr (sizeof(x) == sizeof(double))                                                     \
      return detail::libm::__falx_##name(x);                                                       \
    else                                                                                           \
      return detail::libm::__falx_##name##f(x);                                                    \
  }
#else
#define FALX_OWN_MATH(name) [](auto x) { return detail::scalar::name(x); }
#endif

/// The functions that others are built from. T is float or double.
namespace sycl::detail::libm {

extern "C" {
[[gnu::const]] float __falx_sinpif(float) noexcept;
[[gnu::const]] float __falx_cospif(float) noexcept;
[[gnu::const]] float __falx_tanpif(float) noexcept;
[[gnu::const]] float __falx_cbrtf(float) noexcept;
[[gnu::const]] double __falx_sinpi(double) noexcept;
[[gnu::const]] double __falx_cospi(double) noexcept;
[[gnu::const]] double __falx_tanpi(double) noexcept;
[[gnu::const]] double __falx_cbrt(double) noexcept;
}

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
