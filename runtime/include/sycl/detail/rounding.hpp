// Conversion between scalar types under a rounding mode.
#pragma once

#include <sycl/detail/libm.hpp>
#include <sycl/detail/shape.hpp>

#include <limits>
#include <type_traits>

namespace sycl {

enum class rounding_mode : int { automatic, rte, rtz, rtp, rtn };

namespace detail {

/// The type in which to compute with a floating-point T.
template <typename T> using computed_t = std::conditional_t<sizeof(T) == 8, double, float>;

/// The neighbour of `x` that is one step further from zero, or nearer if `steps` is -1.
template <typename T> T step_magnitude(T x, int steps) {
  return __builtin_bit_cast(T, static_cast<bits_t<T>>(__builtin_bit_cast(bits_t<T>, x) + steps));
}

/// The sign of `rounded - exact`, where `rounded` was converted from `exact`.
template <typename To, typename From> int rounding_direction(To rounded, From exact) {
  const computed_t<To> wide = rounded;
  if constexpr (is_floating_v<From>) {
    return (wide > exact) - (wide < exact);
  } else {
    // Rounding can leave the range of the integer, and then converting back is undefined.
    using limits = std::numeric_limits<From>;
    if (wide >= 2 * static_cast<computed_t<To>>(limits::max() / 2 + 1))
      return 1;
    if (wide < static_cast<computed_t<To>>(limits::min()))
      return -1;
    return (From(wide) > exact) - (From(wide) < exact);
  }
}

template <typename To, rounding_mode Mode, typename From> To convert(From x) {
  if constexpr (std::is_same_v<From, std::byte>) {
    return detail::convert<To, Mode>(static_cast<unsigned char>(x));
  } else if constexpr (std::is_same_v<To, std::byte>) {
    return To(detail::convert<unsigned char, Mode>(x));
  } else if constexpr (is_floating_v<To> && Mode != rounding_mode::automatic &&
                       Mode != rounding_mode::rte) {
    const To nearest = static_cast<To>(x);
    const int error = detail::rounding_direction(nearest, x);
    const bool negative = __builtin_signbit(computed_t<To>(nearest));
    const bool upward = Mode == rounding_mode::rtz ? negative : Mode == rounding_mode::rtp;
    if (upward ? error >= 0 : error <= 0)
      return nearest;
    return detail::step_magnitude(nearest, upward == negative ? -1 : 1);
  } else if constexpr (is_floating_v<From> && !is_floating_v<To> && !std::is_same_v<To, bool>) {
    const computed_t<From> wide = x;
    return static_cast<To>(Mode == rounding_mode::rtz   ? wide
                           : Mode == rounding_mode::rtp ? libm::ceil(wide)
                           : Mode == rounding_mode::rtn ? libm::floor(wide)
                                                        : libm::rint(wide));
  } else {
    return static_cast<To>(x);
  }
}

} // namespace detail
} // namespace sycl
