// The operators of vec, swizzles and marray.
//
// They are templates in a namespace that only argument-dependent lookup on those classes reaches.
// Unlike hidden friends, they add nothing to the cost of instantiating each class.
#pragma once

#include <sycl/detail/shape.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace sycl::detail::elementwise {

/// Deriving from this gives `Derived` the operators.
template <typename Derived> struct operand {};

/// Whether an X can be the other operand of the shape S.
template <typename S, typename X>
inline constexpr bool pairs_with_v =
    std::disjunction_v<std::is_same<shape_t<X>, S>, std::is_convertible<const X &, element_t<S>>,
                       std::is_convertible<const X &, S>>;
template <typename X> inline constexpr bool pairs_with_v<void, X> = false;

template <typename L, typename R, bool = pairs_with_v<shape_t<L>, R>> struct common_shape {
  using type = shape_t<L>;
};
template <typename L, typename R>
struct common_shape<L, R, false> : std::enable_if<pairs_with_v<shape_t<R>, L>, shape_t<R>> {};

template <typename L, typename R> using common_t = typename common_shape<L, R>::type;

// Each of these is S, if its elements have that family of operators.
template <typename S> using comparable = S;
template <typename S> using numeric = std::enable_if_t<!std::is_same_v<element_t<S>, std::byte>, S>;
template <typename S> using bitwise = std::enable_if_t<!is_floating_v<element_t<S>>, S>;
template <typename S> using integral = numeric<bitwise<S>>;
template <typename S>
using countable = std::enable_if_t<!std::is_same_v<element_t<S>, bool>, numeric<S>>;

/// The shape of an operand that can be assigned to. `Target` is a reference or a temporary swizzle.
template <typename Target, typename S = shape_t<std::decay_t<Target>>>
using assignable_t =
    std::enable_if_t<!std::is_void_v<S> && std::is_assignable_v<Target, const S &> &&
                         (std::is_lvalue_reference_v<Target> ||
                          !std::is_base_of_v<S, std::decay_t<Target>>),
                     S>;

/// What assigning to a `Target` returns. Swizzles are assigned through const references.
template <typename Target>
using assigned_t = decltype(std::declval<Target>() = std::declval<const assignable_t<Target> &>());

#define FALX_ARITHMETIC_OPERATOR(op, family)                                                       \
  template <typename L, typename R, typename S = family<common_t<L, R>>>                           \
  constexpr S operator op(const L &left, const R &right) {                                         \
    S result(left);                                                                                \
    const S other(right);                                                                          \
    FALX_FOR_EACH_ELEMENT(i, S::size())                                                            \
      result[i] = static_cast<element_t<S>>(result[i] op other[i]);                                \
    return result;                                                                                 \
  }                                                                                                \
  template <typename L, typename R, typename S = family<assignable_t<L>>,                          \
            std::enable_if_t<pairs_with_v<S, R>, int> = 0>                                         \
  constexpr assigned_t<L> operator op## = (L && left, const R &right) {                            \
    return left = elementwise::operator op<S, S>(left, S(right));                                  \
  }

// True is all ones in a vec.
#define FALX_TRUTH_OPERATOR(op, family)                                                            \
  template <typename L, typename R, typename S = family<common_t<L, R>>>                           \
  constexpr mask_t<S> operator op(const L &left, const R &right) {                                 \
    const S first(left), second(right);                                                            \
    mask_t<S> result{};                                                                            \
    FALX_FOR_EACH_ELEMENT(i, S::size())                                                            \
      result[i] = static_cast<typename layout<S>::truth>(first[i] op second[i] ? -1 : 0);          \
    return result;                                                                                 \
  }

FALX_ARITHMETIC_OPERATOR(+, numeric)
FALX_ARITHMETIC_OPERATOR(-, numeric)
FALX_ARITHMETIC_OPERATOR(*, numeric)
FALX_ARITHMETIC_OPERATOR(/, numeric)
FALX_ARITHMETIC_OPERATOR(%, integral)
FALX_ARITHMETIC_OPERATOR(<<, integral)
FALX_ARITHMETIC_OPERATOR(>>, integral)
FALX_ARITHMETIC_OPERATOR(&, bitwise)
FALX_ARITHMETIC_OPERATOR(|, bitwise)
FALX_ARITHMETIC_OPERATOR(^, bitwise)

FALX_TRUTH_OPERATOR(&&, numeric)
FALX_TRUTH_OPERATOR(||, numeric)
FALX_TRUTH_OPERATOR(==, comparable)
FALX_TRUTH_OPERATOR(!=, comparable)
FALX_TRUTH_OPERATOR(<, comparable)
FALX_TRUTH_OPERATOR(>, comparable)
FALX_TRUTH_OPERATOR(<=, comparable)
FALX_TRUTH_OPERATOR(>=, comparable)

#undef FALX_ARITHMETIC_OPERATOR
#undef FALX_TRUTH_OPERATOR

template <typename X, typename S = numeric<common_t<X, X>>> constexpr S operator+(const X &x) {
  return x;
}

template <typename X, typename S = numeric<common_t<X, X>>> constexpr S operator-(const X &x) {
  return detail::map<S>([](auto value) { return -value; }, x);
}

template <typename X, typename S = bitwise<common_t<X, X>>> constexpr S operator~(const X &x) {
  // Promotion makes the complement of either bool true. Compilers warn of that unless it is spelt.
  using promoted = std::conditional_t<std::is_same_v<element_t<S>, bool>, int, element_t<S>>;
  return detail::map<S>([](promoted value) { return ~value; }, x);
}

template <typename X, typename S = numeric<common_t<X, X>>>
constexpr mask_t<S> operator!(const X &x) {
  return detail::map<mask_t<S>>([](auto value) { return !value ? -1 : 0; }, x);
}

template <typename X, typename S = countable<assignable_t<X>>>
constexpr assigned_t<X> operator++(X &&x) {
  return x = detail::map<S>([](auto value) { return ++value; }, x);
}

template <typename X, typename S = countable<assignable_t<X>>>
constexpr assigned_t<X> operator--(X &&x) {
  return x = detail::map<S>([](auto value) { return --value; }, x);
}

template <typename X, typename S = countable<assignable_t<X>>> constexpr S operator++(X &&x, int) {
  const S before = x;
  elementwise::operator++(x);
  return before;
}

template <typename X, typename S = countable<assignable_t<X>>> constexpr S operator--(X &&x, int) {
  const S before = x;
  elementwise::operator--(x);
  return before;
}

} // namespace sycl::detail::elementwise
