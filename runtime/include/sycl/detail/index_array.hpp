// What sycl::id and sycl::range share: their elements and element-wise operators.
#pragma once

#include <sycl/detail/forward.hpp>

namespace sycl::detail {

/// Stands in a signature for a conversion or a parameter that this specialization lacks.
template <int Distinct = 0> struct unavailable {
  unavailable() = delete;
};

template <bool Available, typename T, int Distinct = 0>
using only_if = std::conditional_t<Available, T, unavailable<Distinct>>;

template <typename T>
inline constexpr bool is_index_scalar =
    std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, std::size_t>);

/// Floating-point values are left out, so that `id<1> * 0.5` means the built-in product.
template <typename T, typename Array>
using if_index_operand = std::enable_if_t<
    is_index_scalar<T> || (std::is_class_v<T> && std::is_convertible_v<const T &, Array>), int>;

#define FALX_INDEX_OPERATOR(op)                                                                    \
  template <typename T, if_index_operand<T, Derived> = 0>                                          \
  friend constexpr Derived operator op(const Derived &lhs, const T &rhs) noexcept {                \
    Derived result = spread(rhs);                                                                  \
    for (int i = 0; i < Dimensions; ++i)                                                           \
      result[i] = lhs[i] op result[i];                                                             \
    return result;                                                                                 \
  }                                                                                                \
  template <typename T, if_left_operand<T> = 0>                                                    \
  friend constexpr Derived operator op(const T &lhs, const Derived &rhs) noexcept {                \
    return spread(lhs) op rhs;                                                                     \
  }

#define FALX_INDEX_ARITHMETIC(op)                                                                  \
  FALX_INDEX_OPERATOR(op)                                                                          \
  template <typename T = Derived, if_index_operand<T, Derived> = 0>                                \
  friend constexpr Derived &operator op## = (Derived & lhs, const T &rhs) noexcept {               \
    return lhs = lhs op rhs;                                                                       \
  }

template <typename Derived, int Dimensions> class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "SYCL has one, two or three dimensions");

  template <typename T>
  using if_left_operand =
      std::enable_if_t<!std::is_base_of_v<Derived, T>, if_index_operand<T, Derived>>;

  template <typename T> static constexpr Derived spread(const T &operand) noexcept {
    if constexpr (is_index_scalar<T>) {
      Derived result;
      for (int i = 0; i < Dimensions; ++i)
        result[i] = static_cast<std::size_t>(operand);
      return result;
    } else {
      return operand;
    }
  }

  /// Programs ported from CUDA often ask a one-dimensional item for dimension 2, which was its x.
  static constexpr int slot(int dimension) noexcept { return Dimensions == 1 ? 0 : dimension; }

public:
  static constexpr int dimensions = Dimensions;

  constexpr std::size_t get(int dimension) const noexcept { return elements[slot(dimension)]; }
  constexpr std::size_t &operator[](int dimension) noexcept { return elements[slot(dimension)]; }
  constexpr std::size_t operator[](int dimension) const noexcept {
    return elements[slot(dimension)];
  }

  template <typename T, if_index_operand<T, Derived> = 0>
  friend constexpr bool operator==(const Derived &lhs, const T &rhs) noexcept {
    const Derived other = spread(rhs);
    for (int i = 0; i < Dimensions; ++i)
      if (lhs[i] != other[i])
        return false;
    return true;
  }
  template <typename T, if_index_operand<T, Derived> = 0>
  friend constexpr bool operator!=(const Derived &lhs, const T &rhs) noexcept {
    return !(lhs == rhs);
  }
  template <typename T, if_left_operand<T> = 0>
  friend constexpr bool operator==(const T &lhs, const Derived &rhs) noexcept {
    return rhs == spread(lhs);
  }
  template <typename T, if_left_operand<T> = 0>
  friend constexpr bool operator!=(const T &lhs, const Derived &rhs) noexcept {
    return rhs != spread(lhs);
  }

  FALX_INDEX_ARITHMETIC(+)
  FALX_INDEX_ARITHMETIC(-)
  FALX_INDEX_ARITHMETIC(*)
  FALX_INDEX_ARITHMETIC(/)
  FALX_INDEX_ARITHMETIC(%)
  FALX_INDEX_ARITHMETIC(<<)
  FALX_INDEX_ARITHMETIC(>>)
  FALX_INDEX_ARITHMETIC(&)
  FALX_INDEX_ARITHMETIC(|)
  FALX_INDEX_ARITHMETIC(^)
  FALX_INDEX_OPERATOR(&&)
  FALX_INDEX_OPERATOR(||)
  FALX_INDEX_OPERATOR(<)
  FALX_INDEX_OPERATOR(>)
  FALX_INDEX_OPERATOR(<=)
  FALX_INDEX_OPERATOR(>=)

  friend constexpr Derived operator+(const Derived &rhs) noexcept { return rhs; }
  friend constexpr Derived operator-(const Derived &rhs) noexcept { return 0 - rhs; }
  friend constexpr Derived &operator++(Derived &rhs) noexcept { return rhs += 1; }
  friend constexpr Derived &operator--(Derived &rhs) noexcept { return rhs -= 1; }
  friend constexpr Derived operator++(Derived &lhs, int) noexcept { return (lhs += 1) - 1; }
  friend constexpr Derived operator--(Derived &lhs, int) noexcept { return (lhs -= 1) + 1; }

protected:
  std::size_t elements[Dimensions] = {};
};

#undef FALX_INDEX_ARITHMETIC
#undef FALX_INDEX_OPERATOR

} // namespace sycl::detail
