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

/// The families of operators, by the elements that have them.
enum family { comparable, numeric, countable, bitwise, integral };

template <typename T> constexpr bool has(family operators) {
  const bool is_number = !std::is_same_v<T, std::byte>, has_bits = !is_floating_v<T>;
  return operators == numeric     ? is_number
         : operators == countable ? is_number && !std::is_same_v<T, bool>
         : operators == bitwise   ? has_bits
         : operators == integral  ? is_number && has_bits
                                  : true;
}

// The constraints are classes because the compiler would expand an alias anew in each declaration.

/// The shape that an operator of the family works in, if it applies to an L and an R.
template <family Family, typename L, typename R = L, typename = void> struct operation {};
template <family Family, typename L, typename R>
struct operation<Family, L, R, std::enable_if_t<has<element_t<common_t<L, R>>>(Family)>> {
  using shape = common_t<L, R>;
};

/// As `operation`, where the result is assigned to `Target`: a reference, or a temporary swizzle.
template <family Family, typename Target, typename R = std::decay_t<Target>,
          typename S = shape_t<std::decay_t<Target>>, typename = void>
struct assignment {};
template <family Family, typename Target, typename R, typename S>
struct assignment<
    Family, Target, R, S,
    std::enable_if_t<pairs_with_v<S, R> && has<element_t<S>>(Family) &&
                     std::is_assignable_v<Target, const S &> && !std::is_base_of_v<S, Target>>> {
  using shape = S;
  using result = decltype(std::declval<Target>() = std::declval<const S &>());
};

#define FALX_ARITHMETIC_OPERATOR(op, assign, Family)                                               \
  template <typename L, typename R, typename S = typename operation<Family, L, R>::shape>          \
  constexpr S operator op(const L &left, const R &right) {                                         \
    S result(left);                                                                                \
    const S other(right);                                                                          \
    if constexpr (is_packed_v<S>)                                                                  \
      result = __builtin_bit_cast(S, detail::pack(result) op detail::pack(other));                 \
    else                                                                                           \
      FALX_FOR_EACH_ELEMENT(i, S::size())                                                          \
        result[i] = typename S::value_type(result[i] op other[i]);                                 \
    return result;                                                                                 \
  }                                                                                                \
  template <typename L, typename R = shape_t<std::decay_t<L>>,                                     \
            typename A = assignment<Family, L, R>>                                                 \
  constexpr typename A::result operator assign(L &&left, const R &right) {                         \
    using S = typename A::shape;                                                                   \
    return left = elementwise::operator op<S, S>(left, S(right));                                  \
  }

// True is all ones in a vec.
#define FALX_TRUTH_OPERATOR(op, Family)                                                            \
  template <typename L, typename R, typename S = typename operation<Family, L, R>::shape>          \
  constexpr mask_t<S> operator op(const L &left, const R &right) {                                 \
    const S first(left), second(right);                                                            \
    mask_t<S> result{};                                                                            \
    FALX_FOR_EACH_ELEMENT(i, S::size())                                                            \
      result[i] = static_cast<typename layout<S>::truth>(first[i] op second[i] ? -1 : 0);          \
    return result;                                                                                 \
  }

FALX_ARITHMETIC_OPERATOR(+, +=, numeric)
FALX_ARITHMETIC_OPERATOR(-, -=, numeric)
FALX_ARITHMETIC_OPERATOR(*, *=, numeric)
FALX_ARITHMETIC_OPERATOR(/, /=, numeric)
FALX_ARITHMETIC_OPERATOR(%, %=, integral)
FALX_ARITHMETIC_OPERATOR(<<, <<=, integral)
FALX_ARITHMETIC_OPERATOR(>>, >>=, integral)
FALX_ARITHMETIC_OPERATOR(&, &=, bitwise)
FALX_ARITHMETIC_OPERATOR(|, |=, bitwise)
FALX_ARITHMETIC_OPERATOR(^, ^=, bitwise)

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

template <typename X, typename S = typename operation<numeric, X>::shape>
constexpr S operator+(const X &x) {
  return x;
}

template <typename X, typename S = typename operation<numeric, X>::shape>
constexpr S operator-(const X &x) {
  return detail::map<S>([](auto value) { return -value; }, x);
}

template <typename X, typename S = typename operation<bitwise, X>::shape>
constexpr S operator~(const X &x) {
  // Promotion makes the complement of either bool true. Compilers warn of that unless it is spelt.
  using promoted = std::conditional_t<std::is_same_v<element_t<S>, bool>, int, element_t<S>>;
  return detail::map<S>([](promoted value) { return ~value; }, x);
}

template <typename X, typename S = typename operation<numeric, X>::shape>
constexpr mask_t<S> operator!(const X &x) {
  return detail::map<mask_t<S>>([](auto value) { return !value ? -1 : 0; }, x);
}

template <typename X, typename A = assignment<countable, X>>
constexpr typename A::result operator++(X &&x) {
  return x = detail::map<typename A::shape>([](auto value) { return ++value; }, x);
}

template <typename X, typename A = assignment<countable, X>>
constexpr typename A::result operator--(X &&x) {
  return x = detail::map<typename A::shape>([](auto value) { return --value; }, x);
}

template <typename X, typename S = typename assignment<countable, X>::shape>
constexpr S operator++(X &&x, int) {
  const S before = x;
  elementwise::operator++(x);
  return before;
}

template <typename X, typename S = typename assignment<countable, X>::shape>
constexpr S operator--(X &&x, int) {
  const S before = x;
  elementwise::operator--(x);
  return before;
}

} // namespace sycl::detail::elementwise
