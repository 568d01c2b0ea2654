// The arithmetic of the 16-bit floating-point types.
#pragma once

#include <iosfwd>
#include <type_traits>
#include <utility>

namespace sycl::detail {

/// Whether T is a floating-point type that a kernel can use.
template <typename T> inline constexpr bool is_floating_v = false;
template <> inline constexpr bool is_floating_v<float> = true;
template <> inline constexpr bool is_floating_v<double> = true;

/// Gives operators to `Short`, which converts to and from float. It ranks above the integers and
/// below float. Comparisons need nothing but the conversion.
template <typename Short> class short_float {
  template <typename T>
  using beside_t = std::enable_if_t<std::is_arithmetic_v<T> || std::is_same_v<T, Short>,
                                    std::conditional_t<std::is_floating_point_v<T>, T, Short>>;

  template <typename L, typename R>
  using result_t = std::enable_if_t<std::is_same_v<L, Short> || std::is_same_v<R, Short>,
                                    beside_t<std::conditional_t<std::is_same_v<L, Short>, R, L>>>;

  constexpr Short &self() { return static_cast<Short &>(*this); }

public:
  friend constexpr Short operator+(Short x) noexcept { return x; }
  friend constexpr Short operator-(Short x) noexcept { return -float(x); }

  constexpr Short &operator++() noexcept { return *this += 1; }
  constexpr Short &operator--() noexcept { return *this -= 1; }
  constexpr Short operator++(int) noexcept {
    const Short before = self();
    ++*this;
    return before;
  }
  constexpr Short operator--(int) noexcept {
    const Short before = self();
    --*this;
    return before;
  }

  // float has more than twice the digits of `Short`, so going through it rounds as one operation
  // would. LLVM knows this, and emits the 16-bit instruction.
#define FALX_SHORT_FLOAT_OPERATOR(op)                                                              \
  template <typename L, typename R>                                                                \
  friend constexpr result_t<L, R> operator op(L left, R right) noexcept {                          \
    using result = result_t<L, R>;                                                                 \
    using wide = std::conditional_t<std::is_same_v<result, Short>, float, result>;                 \
    return result(wide(result(left)) op wide(result(right)));                                      \
  }                                                                                                \
  template <typename T, typename = decltype(float() op std::declval<const T &>())>                 \
  constexpr Short &operator op## = (const T &right) noexcept {                                     \
    return self() = self() op right;                                                               \
  }
  FALX_SHORT_FLOAT_OPERATOR(+)
  FALX_SHORT_FLOAT_OPERATOR(-)
  FALX_SHORT_FLOAT_OPERATOR(*)
  FALX_SHORT_FLOAT_OPERATOR(/)
#undef FALX_SHORT_FLOAT_OPERATOR

  template <typename Char, typename Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in,
                                                      Short &result) {
    if (double value = 0; in >> value)
      result = value;
    return in;
  }
};

} // namespace sycl::detail
