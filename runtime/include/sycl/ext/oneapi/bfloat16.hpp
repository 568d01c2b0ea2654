// sycl_ext_oneapi_bfloat16: the upper half of a float.
#pragma once

#include <sycl/detail/short_float.hpp>
#include <sycl/half.hpp>
#include <sycl/version.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace sycl::ext::oneapi {

/// Converts with integer instructions, so every device has it.
class bfloat16 : public sycl::detail::short_float<bfloat16> {
public:
  bfloat16() = default;

  /// Converts to float, then rounds to nearest even.
  template <typename T,
            std::enable_if_t<std::is_arithmetic_v<T> || std::is_same_v<T, half>, int> = 0>
  constexpr bfloat16(T value) noexcept : bits_(round(static_cast<float>(value))) {}

  constexpr operator float() const noexcept {
    return __builtin_bit_cast(float, std::uint32_t{bits_} << 16);
  }

  /// A template, so that it takes no part in the built-in operators.
  template <typename T, std::enable_if_t<std::is_same_v<T, half>, int> = 0>
  constexpr operator T() const noexcept {
    return float(*this);
  }

private:
  static constexpr std::uint16_t round(float value) noexcept {
    const auto bits = __builtin_bit_cast(std::uint32_t, value);
    // Rounding could carry a NaN's payload into the exponent, or leave an infinity.
    const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
    return static_cast<std::uint16_t>(
        (is_nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }

  std::uint16_t bits_;
};

} // namespace sycl::ext::oneapi

template <> inline constexpr bool sycl::detail::is_floating_v<sycl::ext::oneapi::bfloat16> = true;

template <> struct std::hash<sycl::ext::oneapi::bfloat16> {
  std::size_t operator()(sycl::ext::oneapi::bfloat16 value) const noexcept {
    // The two zeros are equal, so they must hash alike.
    return float(value) == 0.0f ? 0 : __builtin_bit_cast(std::uint16_t, value);
  }
};

/// The members that are not here are those of float, whose exponents it has.
template <> struct std::numeric_limits<sycl::ext::oneapi::bfloat16> : std::numeric_limits<float> {
private:
  using type = sycl::ext::oneapi::bfloat16;

public:
  static constexpr bool is_iec559 = false;
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;

  static constexpr type min() noexcept { return 0x1p-126f; }
  static constexpr type max() noexcept { return 0x1.fep127f; }
  static constexpr type lowest() noexcept { return -0x1.fep127f; }
  static constexpr type epsilon() noexcept { return 0x1p-7f; }
  static constexpr type round_error() noexcept { return 0.5f; }
  static constexpr type denorm_min() noexcept { return 0x1p-133f; }
  static constexpr type infinity() noexcept { return __builtin_inff(); }
  static constexpr type quiet_NaN() noexcept { return __builtin_nanf(""); }
  static constexpr type signaling_NaN() noexcept {
    return __builtin_bit_cast(type, std::uint16_t{0x7fa0});
  }
};
