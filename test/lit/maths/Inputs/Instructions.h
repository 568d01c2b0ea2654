// Stands for a GPU's approximate instructions on the host. Each is as far out as the vendors allow,
// in a direction that depends on its argument.
#pragma once

#include <cmath>
#include <cstdint>

namespace falx::maths::target {

#ifdef AS_AMD
constexpr bool HasLdexp = true;
#else
constexpr bool HasLdexp = false;
#endif
constexpr bool IsGpu = true, HasAccurateLogarithm = false;

/// From -1 to 1. It is zero for a power of two, at which the instructions are exact.
inline double noise(double x) {
  const std::uint64_t fraction = __builtin_bit_cast(std::uint64_t, x) << 12;
  return std::int64_t((fraction ^ fraction >> 31) * 0x9e3779b97f4a7c15) * 0x1p-63;
}

template <typename T> T flush(T x) {
  return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(T(0), x) : x;
}

/// Up to `ulps` from `exact`, with the rounding.
inline float disturb(double exact, float x, double ulps) {
  const double binade =
      __builtin_bit_cast(double, __builtin_bit_cast(std::uint64_t, exact) & 0x7ffull << 52);
  return flush<float>(std::isfinite(exact) ? exact + (ulps - 0.5) * noise(x) * binade * 0x1p-23
                                           : exact);
}

inline float reciprocal(float x) { return disturb(1.0 / flush(x), x, 1); }
inline float inverseRoot(float x) { return disturb(1 / std::sqrt(double(flush(x))), x, 2); }
inline float root(float x) { return disturb(std::sqrt(double(flush(x))), x, 1); }
inline float exp2(float x) { return disturb(std::exp2(double(x)), x == std::rint(x) ? 0 : x, 2); }
inline float log2(float x) { return std::log2(double(flush(x))) + noise(x) * 0x1p-22; }

inline double upper_half(double x) {
  return flush(__builtin_bit_cast(double, __builtin_bit_cast(std::uint64_t, x) >> 32 << 32));
}
inline double reciprocal(double x) { return upper_half(1 / upper_half(x)); }
inline double inverseRoot(double x) { return upper_half(1 / std::sqrt(upper_half(x))); }

} // namespace falx::maths::target
