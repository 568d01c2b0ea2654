// The function objects that reductions and group algorithms combine with, and their identities.
#pragma once

#include <sycl/half.hpp>

#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>

// libstdc++'s <functional> brings in the containers and algorithms.
#ifdef __GLIBCXX__
#include <bits/stl_function.h>
#else
#include <functional>
#endif

namespace sycl {
namespace detail {

/// `y` where `take_y` holds and `x` elsewhere. A vec or marray chooses element by element.
template <typename T, typename Condition>
constexpr T choose(const Condition &take_y, T x, const T &y) {
  if constexpr (std::is_constructible_v<bool, Condition>) {
    return take_y ? y : x;
  } else {
    for (std::size_t i = 0; i < T::size(); ++i)
      x[i] = take_y[i] ? y[i] : x[i];
    return x;
  }
}

} // namespace detail

// These are the standard library's own templates, so either spelling has a known identity.
using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::multiplies;
using std::plus;

template <typename T = void> struct logical_and {
  constexpr T operator()(const T &x, const T &y) const { return x && y; }
};
template <> struct logical_and<void> : std::logical_and<> {};

template <typename T = void> struct logical_or {
  constexpr T operator()(const T &x, const T &y) const { return x || y; }
};
template <> struct logical_or<void> : std::logical_or<> {};

template <typename T = void> struct minimum {
  constexpr T operator()(const T &x, const T &y) const { return detail::choose(y < x, x, y); }
};
template <> struct minimum<void> {
  using is_transparent = void;
  template <typename T, typename U>
  constexpr std::common_type_t<T, U> operator()(const T &x, const U &y) const {
    return minimum<std::common_type_t<T, U>>()(x, y);
  }
};

template <typename T = void> struct maximum {
  constexpr T operator()(const T &x, const T &y) const { return detail::choose(x < y, x, y); }
};
template <> struct maximum<void> {
  using is_transparent = void;
  template <typename T, typename U>
  constexpr std::common_type_t<T, U> operator()(const T &x, const U &y) const {
    return maximum<std::common_type_t<T, U>>()(x, y);
  }
};

namespace detail {

/// Whether `Operation` is `Kind<T>` or `Kind<void>`, whatever the qualifiers.
template <template <typename> class Kind, typename Operation, typename T>
inline constexpr bool is_operation_v =
    std::is_same_v<std::remove_cv_t<Operation>, Kind<void>> ||
    std::is_same_v<std::remove_cv_t<Operation>, Kind<std::remove_cv_t<T>>> ||
    std::is_same_v<std::remove_cv_t<Operation>, Kind<T>>;

/// Returns void where the specification lists no identity.
template <typename Operation, typename Accumulator> constexpr auto identity_of() {
  using T = std::remove_cv_t<Accumulator>;
  using limits = std::numeric_limits<T>;
  constexpr bool integer = std::is_integral_v<T>;
  constexpr bool boolean = std::is_same_v<T, bool>;

  if constexpr (!std::is_arithmetic_v<T> && !is_floating_v<T>)
    return;
  else if constexpr (is_operation_v<plus, Operation, Accumulator>)
    return T(0);
  else if constexpr (is_operation_v<multiplies, Operation, Accumulator>)
    return T(1);
  else if constexpr (is_operation_v<minimum, Operation, Accumulator>)
    return integer ? limits::max() : limits::infinity();
  else if constexpr (is_operation_v<maximum, Operation, Accumulator>)
    return integer ? limits::lowest() : T(-limits::infinity());
  else if constexpr (integer && is_operation_v<bit_and, Operation, Accumulator>)
    return T(-1);
  else if constexpr (integer && (is_operation_v<bit_or, Operation, Accumulator> ||
                                 is_operation_v<bit_xor, Operation, Accumulator>))
    return T(0);
  else if constexpr (boolean && (is_operation_v<logical_and, Operation, Accumulator> ||
                                 is_operation_v<std::logical_and, Operation, Accumulator>))
    return true;
  else if constexpr (boolean && (is_operation_v<logical_or, Operation, Accumulator> ||
                                 is_operation_v<std::logical_or, Operation, Accumulator>))
    return false;
}

template <typename Operation, typename T>
inline constexpr bool has_identity_v = !std::is_void_v<decltype(identity_of<Operation, T>())>;

template <typename Operation, typename T, bool = has_identity_v<Operation, T>> struct identity {};
template <typename Operation, typename T> struct identity<Operation, T, true> {
  static constexpr T value = identity_of<Operation, T>();
};

} // namespace detail

template <typename BinaryOperation, typename AccumulatorT>
struct known_identity : detail::identity<BinaryOperation, AccumulatorT> {};

template <typename BinaryOperation, typename AccumulatorT>
inline constexpr AccumulatorT known_identity_v =
    known_identity<BinaryOperation, AccumulatorT>::value;

template <typename BinaryOperation, typename AccumulatorT>
struct has_known_identity
    : std::bool_constant<detail::has_identity_v<BinaryOperation, AccumulatorT>> {};

template <typename BinaryOperation, typename AccumulatorT>
inline constexpr bool has_known_identity_v =
    has_known_identity<BinaryOperation, AccumulatorT>::value;

// Where DPC++ had them before SYCL 2020.
namespace ext::oneapi {
using sycl::bit_and;
using sycl::bit_or;
using sycl::bit_xor;
using sycl::maximum;
using sycl::minimum;
using sycl::multiplies;
using sycl::plus;
} // namespace ext::oneapi

} // namespace sycl
