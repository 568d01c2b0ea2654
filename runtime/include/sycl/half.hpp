// The IEEE 754 binary16 type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <type_traits>
#include <typeindex> // The lightest header that declares std::hash.
#include <utility>

namespace sycl {
class half;

namespace detail {

/// Whether T is a floating-point type that a kernel can use.
template <typename T> inline constexpr bool is_floating_v = false;
template <> inline constexpr bool is_floating_v<half> = true;
template <> inline constexpr bool is_floating_v<float> = true;
template <> inline constexpr bool is_floating_v<double> = true;

/// The type of arithmetic between a half and a T: half ranks above the integers and below float.
template <typename T>
using with_half_t = std::enable_if_t<std::is_arithmetic_v<T> || std::is_same_v<T, half>,
                                     std::conditional_t<std::is_floating_point_v<T>, T, half>>;

template <typename L, typename R>
using half_result_t =
    std::enable_if_t<std::is_same_v<L, half> || std::is_same_v<R, half>,
                     with_half_t<std::conditional_t<std::is_same_v<L, half>, R, L>>>;

} // namespace detail

/// Every operation rounds once, to nearest even. Comparisons go through the conversion to float.
class half {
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

  constexpr half operator+() const noexcept { return *this; }
  constexpr half operator-() const noexcept { return -float(*this); }

  constexpr half &operator++() noexcept { return *this += 1; }
  constexpr half &operator--() noexcept { return *this -= 1; }
  constexpr half operator++(int) noexcept {
    const half before = *this;
    ++*this;
    return before;
  }
  constexpr half operator--(int) noexcept {
    const half before = *this;
    --*this;
    return before;
  }

  // float has more than twice the digits of half, so going through it rounds as one operation
  // would. LLVM knows this, and emits the 16-bit instruction.
#define FALX_HALF_OPERATOR(op)                                                                     \
  template <typename L, typename R, typename Result = detail::half_result_t<L, R>>                 \
  friend constexpr Result operator op(L left, R right) noexcept {                                  \
    using wide = std::conditional_t<std::is_same_v<Result, half>, float, Result>;                  \
    return Result(wide(Result(left)) op wide(Result(right)));                                      \
  }                                                                                                \
  template <typename T, typename = decltype(float() op std::declval<const T &>())>                 \
  constexpr half &operator op## = (const T &right) noexcept {                                      \
    return *this = *this op right;                                                                 \
  }
  FALX_HALF_OPERATOR(+)
  FALX_HALF_OPERATOR(-)
  FALX_HALF_OPERATOR(*)
  FALX_HALF_OPERATOR(/)
#undef FALX_HALF_OPERATOR

  template <typename Char, typename Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in,
                                                      half &result) {
    if (double value = 0; in >> value)
      result = value;
    return in;
  }

private:
  _Float16 value_;
};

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
