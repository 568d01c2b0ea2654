// The geometric functions. Those on half compute in float.
#pragma once

#include <sycl/builtins/native.hpp>
#include <sycl/detail/builtin_arguments.hpp>
#include <sycl/detail/libm.hpp>
#include <sycl/detail/scalar_math.hpp>

#include <limits>
#include <type_traits>

namespace sycl {
namespace detail {

/// The type of `X...`, if it has one to four real elements.
template <typename... X>
using point_t = std::enable_if_t<layout<same_t<X...>>::count <= 4, if_real<same_t<X...>>>;

template <typename S> using wide_point_t = rebind_t<S, computed_t<element_t<S>>>;

template <typename X> auto widen(const X &p) {
  return detail::map<wide_point_t<value_t<X>>>([](auto v) { return v; }, p);
}

template <typename S> element_t<S> sum_of_products(const S &p, const S &q) {
  if constexpr (layout<S>::is_scalar) {
    return p * q;
  } else {
    element_t<S> sum = p[0] * q[0];
    FALX_FOR_EACH_ELEMENT(i, S::size() - 1)
      sum += p[i + 1] * q[i + 1];
    return sum;
  }
}

/// Whether a sum of squares has neither overflowed nor lost digits to underflow.
template <typename T> bool is_accurate(T squares) {
  using limits = std::numeric_limits<T>;
  return squares >= limits::min() / limits::epsilon() && squares <= limits::max();
}

/// The power of two that brings a point whose `squares` are not accurate into range.
template <typename T> T scale_for(T squares) {
  constexpr T large = static_cast<T>(sizeof(T) == 4 ? 0x1p100 : 0x1p600);
  return squares < 1 ? large : 1 / large;
}

template <typename S> element_t<S> length(const S &p) {
  const auto squares = detail::sum_of_products(p, p);
  if (detail::is_accurate(squares))
    return libm::sqrt(squares);
  const auto scale = detail::scale_for(squares);
  const S scaled = p * scale;
  return libm::sqrt(detail::sum_of_products(scaled, scaled)) * (1 / scale);
}

template <typename S> S normalize(S p) {
  using T = element_t<S>;
  T squares = detail::sum_of_products(p, p);
  if (!detail::is_accurate(squares)) {
    p *= detail::scale_for(squares);
    // Infinite elements share the direction equally.
    if (__builtin_isinf(detail::sum_of_products(p, p)))
      p = detail::map<S>([](T v) { return libm::copysign<T>(__builtin_isinf(v) ? 1 : 0, v); }, p);
    squares = detail::sum_of_products(p, p);
    if (squares == 0)
      return p;
  }
  return p * scalar::rsqrt(squares);
}

} // namespace detail

template <typename Point0, typename Point1, typename S = detail::point_t<Point0, Point1>,
          std::enable_if_t<(detail::layout<S>::count >= 3), int> = 0>
S cross(Point0 p0, Point1 p1) {
  const auto a = detail::widen(p0), b = detail::widen(p1);
  S result{};
  result[0] = a[1] * b[2] - a[2] * b[1];
  result[1] = a[2] * b[0] - a[0] * b[2];
  result[2] = a[0] * b[1] - a[1] * b[0];
  return result;
}

template <typename Point0, typename Point1, typename S = detail::point_t<Point0, Point1>>
detail::element_t<S> dot(Point0 p0, Point1 p1) {
  return detail::sum_of_products(detail::widen(p0), detail::widen(p1));
}

template <typename P, typename S = detail::point_t<P>> detail::element_t<S> length(P p) {
  return detail::length(detail::widen(p));
}

template <typename Point0, typename Point1, typename S = detail::point_t<Point0, Point1>>
detail::element_t<S> distance(Point0 p0, Point1 p1) {
  return detail::length(detail::widen(p0) - detail::widen(p1));
}

template <typename P, typename S = detail::point_t<P>> S normalize(P p) {
  return detail::map<S>([](auto v) { return v; }, detail::normalize(detail::widen(p)));
}

template <typename P, typename S = detail::if_float<detail::point_t<P>>> float fast_length(P p) {
  return half_precision::sqrt(detail::sum_of_products<S>(p, p));
}

template <typename Point0, typename Point1,
          typename = detail::if_float<detail::point_t<Point0, Point1>>>
float fast_distance(Point0 p0, Point1 p1) {
  return sycl::fast_length(p0 - p1);
}

template <typename P, typename S = detail::if_float<detail::point_t<P>>> S fast_normalize(P p) {
  const float squares = detail::sum_of_products<S>(p, p);
  return p * (squares < std::numeric_limits<float>::min() ? 1 : half_precision::rsqrt(squares));
}

} // namespace sycl
