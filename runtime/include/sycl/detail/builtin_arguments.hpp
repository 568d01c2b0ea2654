// Which arguments a built-in function accepts, and what it then returns.
//
// Each function is one template for scalars, vec, swizzles and marray. An alias here names the
// type that it computes with, or removes the function from overload resolution.
#pragma once

#include <sycl/detail/forward.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/detail/shape.hpp>
#include <sycl/half.hpp>

#include <type_traits>
#include <utility>

namespace sycl::detail {

template <typename T>
inline constexpr bool is_real_v =
    std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, half>;

template <typename T>
inline constexpr bool is_integer_v = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <typename X, typename... Rest>
struct same : std::enable_if<(std::is_same_v<value_t<X>, value_t<Rest>> && ...), value_t<X>> {};

/// The one type that all the arguments have, where a swizzle counts as its vec.
template <typename... X> using same_t = typename same<X...>::type;

template <typename X, typename... Rest>
struct spread : std::conditional_t<!std::is_void_v<shape_t<X>> &&
                                       (std::is_convertible_v<Rest, element_t<value_t<X>>> && ...),
                                   same<X>, same<X, Rest...>> {};

/// As same_t, except that beside a vec or marray the rest may all be scalars.
template <typename... X> using spread_t = typename spread<X...>::type;

// Each of these is S, if its elements are of that kind.
template <typename S> using if_real = std::enable_if_t<is_real_v<element_t<S>>, S>;
template <typename S> using if_integer = std::enable_if_t<is_integer_v<element_t<S>>, S>;
template <typename S>
using if_number = std::enable_if_t<is_real_v<element_t<S>> || is_integer_v<element_t<S>>, S>;
template <typename S> using if_float = std::enable_if_t<std::is_same_v<element_t<S>, float>, S>;
template <typename S> using if_32_bits = std::enable_if_t<sizeof(element_t<S>) == 4, if_integer<S>>;

/// Holds for a built-in type T if every X converts to it, and some X has to. A half is left out,
/// since argument-dependent look-up would then prefer ours to a program's own `clamp<T>`.
template <typename T, typename... X>
using if_converted =
    std::enable_if_t<std::is_arithmetic_v<T> && (std::is_convertible_v<X, T> && ...) &&
                     !(std::is_same_v<X, T> && ...)>;

/// An empty pack of these ends the parameters of a function that <cmath> also has as a template.
/// Where both are in scope, `pow(x, 2)` then means that one, and is not ambiguous.
template <int> struct yield_to_std;

/// T, once for each type of a pack.
template <typename T, typename X> using repeat_t = std::conditional_t<true, T, X>;

/// The specification's three scalar overloads, which decide how other types convert.
template <typename... X> struct scalar_overloads {
  static float choose(repeat_t<float, X>...);
  static double choose(repeat_t<double, X>...);
  static half choose(repeat_t<half, X>...);
};

template <typename, typename... X> struct converted_real {};
template <typename... X>
struct converted_real<std::void_t<decltype(scalar_overloads<X...>::choose(std::declval<X>()...))>,
                      X...> {
  using type = decltype(scalar_overloads<X...>::choose(std::declval<X>()...));
};

/// A bfloat16 counts as a float, although it converts as readily to a half.
template <typename X>
using promoted_t =
    std::conditional_t<is_floating_v<X> && std::is_class_v<X> && !is_real_v<X>, float, X>;

template <typename, typename... X> struct real : converted_real<void, promoted_t<X>...> {};
template <typename... X> struct real<std::void_t<if_real<same_t<X...>>>, X...> {
  using type = same_t<X...>;
};

/// The type of a maths function of `X...`.
template <typename... X> using real_t = typename real<void, X...>::type;

/// As real_t, except that `Y` may be a scalar beside a vec or marray.
template <typename X, typename Y, typename = void> struct spread_real : real<void, X, Y> {};
template <typename X, typename Y> struct spread_real<X, Y, std::void_t<if_real<spread_t<X, Y>>>> {
  using type = value_t<X>;
};
template <typename X, typename Y> using spread_real_t = typename spread_real<X, Y>::type;

template <typename... X>
struct single
    : same<std::conditional_t<std::is_void_v<shape_t<X>> && std::is_convertible_v<X, float>, float,
                              X>...> {};

/// The type of a function that exists only for float, to which any scalar converts.
template <typename... X> using single_t = if_float<typename single<X...>::type>;

/// S, if `N` is its shape in ints, or a scalar that converts to int.
template <typename S, typename N>
using with_int_t =
    std::enable_if_t<std::is_same_v<value_t<N>, rebind_t<S, int>> || std::is_convertible_v<N, int>,
                     S>;

/// S, if `Ptr` is a pointer or multi_ptr through which a `Pointee` can be written.
template <typename S, typename Pointee, typename Ptr>
using with_output_t =
    std::enable_if_t<std::is_same_v<decltype(*std::declval<Ptr &>()), Pointee &>, S>;

/// `function` of each element, once every argument is converted to S.
template <typename S, typename Function, typename... X> S apply(Function function, const X &...x) {
  return detail::map<S>(function, S(x)...);
}

/// As apply, but `function` sees half as float. Rounding its result adds at most half an ulp.
template <typename S, typename Function, typename... X>
S apply_wide(Function function, const X &...x) {
  using wide = computed_t<element_t<S>>;
  if constexpr (std::is_same_v<wide, element_t<S>>)
    return detail::map<S>(function, S(x)...);
  else
    return detail::map<S>([&](repeat_t<wide, X>... value) { return function(value...); }, S(x)...);
}

/// The mask of the elements for which `predicate` holds. It sees half as float.
template <typename S, typename Predicate, typename... X>
mask_t<S> test(Predicate predicate, const X &...x) {
  return detail::map<mask_t<S>>(
      [&](repeat_t<computed_t<element_t<S>>, X>... value) { return predicate(value...) ? -1 : 0; },
      S(x)...);
}

} // namespace sycl::detail
