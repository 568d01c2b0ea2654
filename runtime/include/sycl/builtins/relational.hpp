// The relational functions. True is -1 in a vec, and an element of a vec counts as true when its
// highest bit is set.
#pragma once

#include <sycl/detail/builtin_arguments.hpp>
#include <sycl/detail/libm.hpp>

#include <limits>
#include <type_traits>

namespace sycl {
namespace detail {

template <typename T> bool is_set(T x) {
  if constexpr (std::is_same_v<T, bool>)
    return x;
  else
    return static_cast<std::make_signed_t<T>>(x) < 0;
}

/// The result of `any` and `all` for an X.
template <typename X, typename S = value_t<X>, typename T = element_t<S>>
using verdict_t =
    std::enable_if_t<std::is_same_v<T, bool> || (is_integer_v<T> && std::is_signed_v<T>),
                     std::conditional_t<layout<S>::is_vec, int, bool>>;

template <typename X> std::size_t count_set(const X &x) {
  if constexpr (std::is_void_v<shape_t<X>>) {
    return detail::is_set(x);
  } else {
    std::size_t count = 0;
    FALX_FOR_EACH_ELEMENT(i, X::size())
      count += detail::is_set(x[i]);
    return count;
  }
}

/// Whether a C can choose between the elements of two S.
template <typename S, typename C>
inline constexpr bool selects_v =
    layout<S>::is_scalar ? std::is_convertible_v<C, bool>
    : layout<S>::is_vec  ? std::is_same_v<value_t<C>, mask_t<S>> ||
                               std::is_same_v<value_t<C>, rebind_t<S, bits_t<element_t<S>>>>
                         : std::is_same_v<value_t<C>, mask_t<S>>;

} // namespace detail

template <typename X, typename Y, typename S = detail::real_t<X, Y>>
detail::mask_t<S> isequal(X x, Y y) {
  return detail::test<S>([](auto a, auto b) { return a == b; }, x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>>
detail::mask_t<S> isnotequal(X x, Y y) {
  return detail::test<S>([](auto a, auto b) { return a != b; }, x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>>
detail::mask_t<S> isgreater(X x, Y y) {
  return detail::test<S>([](auto a, auto b) { return a > b; }, x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>>
detail::mask_t<S> isgreaterequal(X x, Y y) {
  return detail::test<S>([](auto a, auto b) { return a >= b; }, x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>>
detail::mask_t<S> isless(X x, Y y) {
  return detail::test<S>([](auto a, auto b) { return a < b; }, x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>>
detail::mask_t<S> islessequal(X x, Y y) {
  return detail::test<S>([](auto a, auto b) { return a <= b; }, x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>>
detail::mask_t<S> islessgreater(X x, Y y) {
  return detail::test<S>([](auto a, auto b) { return a < b || a > b; }, x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>>
detail::mask_t<S> isordered(X x, Y y) {
  return detail::test<S>([](auto a, auto b) { return !__builtin_isunordered(a, b); }, x, y);
}

template <typename X, typename Y, typename S = detail::real_t<X, Y>>
detail::mask_t<S> isunordered(X x, Y y) {
  return detail::test<S>([](auto a, auto b) { return __builtin_isunordered(a, b); }, x, y);
}

template <typename X, typename S = detail::real_t<X>> detail::mask_t<S> isfinite(X x) {
  return detail::test<S>([](auto a) { return __builtin_isfinite(a); }, x);
}

template <typename X, typename S = detail::real_t<X>> detail::mask_t<S> isinf(X x) {
  return detail::test<S>([](auto a) { return __builtin_isinf(a); }, x);
}

template <typename X, typename S = detail::real_t<X>> detail::mask_t<S> isnan(X x) {
  return detail::test<S>([](auto a) { return __builtin_isnan(a); }, x);
}

template <typename X, typename S = detail::real_t<X>> detail::mask_t<S> signbit(X x) {
  return detail::test<S>([](auto a) { return __builtin_signbit(a); }, x);
}

template <typename X, typename S = detail::real_t<X>> detail::mask_t<S> isnormal(X x) {
  using limits = std::numeric_limits<detail::element_t<S>>;
  return detail::test<S>(
      [](auto a) { return __builtin_isfinite(a) && detail::libm::fabs(a) >= limits::min(); }, x);
}

template <typename X> detail::verdict_t<X> any(X x) { return detail::count_set(x) != 0; }

template <typename X> detail::verdict_t<X> all(X x) {
  return detail::count_set(x) == detail::layout<detail::value_t<X>>::count;
}

template <typename A, typename B, typename C,
          typename S = detail::if_number<detail::same_t<A, B, C>>>
S bitselect(A a, B b, C c) {
  using T = detail::element_t<S>;
  using bits = detail::bits_t<T>;
  return detail::apply<S>(
      [](T zeros, T ones, T chooser) {
        const bits mask = __builtin_bit_cast(bits, chooser);
        return __builtin_bit_cast(T, bits((__builtin_bit_cast(bits, zeros) & ~mask) |
                                          (__builtin_bit_cast(bits, ones) & mask)));
      },
      a, b, c);
}

template <typename A, typename B, typename C, typename S = detail::if_number<detail::same_t<A, B>>,
          std::enable_if_t<detail::selects_v<S, C>, int> = 0>
S select(A a, B b, C c) {
  if constexpr (detail::layout<S>::is_scalar)
    return c ? b : a;
  else
    return detail::map<S>(
        [](auto x, auto y, auto chooser) { return detail::is_set(chooser) ? y : x; }, a, b, c);
}

} // namespace sycl
