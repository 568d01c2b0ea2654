// The IEEE 754 binary16 type.
#pragma once

#include <sycl/detail/short_float.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <typeindex> // The lightest header that declares std::hash.

namespace sycl {

/// Every conversion and operation rounds once, to nearest even.
class half : public detail::short_float<half> {
public:
  half() = default;

  template <typename T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  constexpr half(T value) noexcept : value_(static_cast<_Float16>(value)) {}

  /// From enumerations, and from classes that convert to a number.
  template <typename T,
            std::enable_if_t<!std::is_arithmetic_v<T> && std::is_convertible_v<const T &, double>,
                             int> = 0>
  explicit constexpr half(const T &value) : half(static_cast<double>(value)) {}

  constexpr operator float() const noexcept { return static_cast<float>(value_); }

private:
  _Float16 value_;
};

template <> inline constexpr bool detail::is_floating_v<half> = true;

} // namespace sycl

template <> struct std::hash<sycl::half> {
  std::size_t operator()(sycl::half value) const noexcept {
    // The two zeros are equal, so they must hash alike.
    return float(value) == 0.0f ? 0 : __builtin_bit_cast(std::uint16_t, value);
  }
};

/// The members that are not here are the same for every IEEE 754 type.
template <> struct std::numeric_limits<sycl::half> : std::numeric_limits<float> {
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  static constexpr sycl::half min() noexcept { return 0x1p-14f; }
  static constexpr sycl::half max() noexcept { return 65504.0f; }
  static constexpr sycl::half lowest() noexcept { return -65504.0f; }
  static constexpr sycl::half epsilon() noexcept { return 0x1p-10f; }
  static constexpr sycl::half round_error() noexcept { return 0.5f; }
  static constexpr sycl::half denorm_min() noexcept { return 0x1p-24f; }
  static constexpr sycl::half infinity() noexcept { return from_bits(0x7c00); }
  static constexpr sycl::half quiet_NaN() noexcept { return from_bits(0x7e00); }
  static constexpr sycl::half signaling_NaN() noexcept { return from_bits(0x7d00); }

private:
  static constexpr sycl::half from_bits(std::uint16_t bits) noexcept {
    return __builtin_bit_cast(sycl::half, bits);
  }
};
