// sycl_ext_oneapi_complex: complex numbers of half, float and double. They compute as std::complex.
//
// <sycl/sycl.hpp> leaves this header out, since <complex> is slow to parse.
#pragma once

#include <sycl/sycl.hpp>

#include <complex>

#include <sycl/detail/hide_macros.inc>

#ifndef SYCL_EXT_ONEAPI_COMPLEX
#define SYCL_EXT_ONEAPI_COMPLEX 1
#endif

namespace sycl {
namespace ext::oneapi::experimental {
template <typename T> class complex;
} // namespace ext::oneapi::experimental

namespace detail {

/// The standard type in which a complex of T computes.
template <typename T> using standard_complex = std::complex<computed_t<T>>;

template <typename T>
constexpr standard_complex<T> to_standard(const ext::oneapi::experimental::complex<T> &z) {
  return {z.real(), z.imag()};
}

/// The element type of a complex number, or of a real one that stands for it.
template <typename X>
struct complex_part : std::enable_if<is_real_v<X> || std::is_integral_v<X>,
                                     std::conditional_t<std::is_integral_v<X>, double, X>> {};
template <typename T> struct complex_part<ext::oneapi::experimental::complex<T>> {
  using type = T;
};
template <typename X> using complex_part_t = typename complex_part<X>::type;

} // namespace detail

namespace ext::oneapi::experimental {

template <typename T> class complex {
  static_assert(sycl::detail::is_real_v<T>, "the parts of a complex are half, float or double");

public:
  using value_type = T;

  constexpr complex(T real_part = T(), T imaginary_part = T())
      : re(real_part), im(imaginary_part) {}
  template <typename U> constexpr complex(const complex<U> &z) : re(T(z.real())), im(T(z.imag())) {}
  template <typename U>
  constexpr complex(const std::complex<U> &z) : re(T(z.real())), im(T(z.imag())) {}
  template <typename U> constexpr operator std::complex<U>() const { return {U(re), U(im)}; }

  constexpr T real() const { return re; }
  constexpr T imag() const { return im; }
  void real(T value) { re = value; }
  void imag(T value) { im = value; }

  friend constexpr complex operator+(const complex &z) { return z; }
  friend constexpr complex operator-(const complex &z) { return {-z.re, -z.im}; }

#define FALX_COMPLEX_OPERATOR(op)                                                                  \
  friend complex operator op(const complex &z, const complex &w) {                                 \
    return sycl::detail::to_standard(z) op sycl::detail::to_standard(w);                           \
  }                                                                                                \
  friend complex operator op(const complex &z, T y) {                                              \
    return sycl::detail::to_standard(z) op sycl::detail::computed_t<T>(y);                         \
  }                                                                                                \
  friend complex operator op(T x, const complex &w) {                                              \
    return sycl::detail::computed_t<T>(x) op sycl::detail::to_standard(w);                         \
  }                                                                                                \
  friend complex &operator op## = (complex & z, T y) { return z = z op y; }                        \
  template <typename U> friend complex &operator op## = (complex & z, const complex<U> &w) {       \
    return z = z op complex(w);                                                                    \
  }
  FALX_COMPLEX_OPERATOR(+)
  FALX_COMPLEX_OPERATOR(-)
  FALX_COMPLEX_OPERATOR(*)
  FALX_COMPLEX_OPERATOR(/)
#undef FALX_COMPLEX_OPERATOR

  friend constexpr bool operator==(const complex &z, const complex &w) {
    return z.re == w.re && z.im == w.im;
  }
  friend constexpr bool operator!=(const complex &z, const complex &w) { return !(z == w); }

  template <typename Char, typename Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in,
                                                      complex &z) {
    if (sycl::detail::standard_complex<T> value; in >> value)
      z = value;
    return in;
  }
  template <typename Char, typename Traits>
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out,
                                                      const complex &z) {
    return out << sycl::detail::to_standard(z);
  }
  friend const stream &operator<<(const stream &out, const complex &z) {
    return out << '(' << z.re << ',' << z.im << ')';
  }

private:
  T re, im;
};

/// Makes the function `name` apply to each element of an marray too.
#define FALX_COMPLEX_ON_ELEMENTS(name)                                                             \
  template <typename T, std::size_t N> auto name(const marray<complex<T>, N> &z) {                 \
    const auto each = [](const complex<T> &element) { return experimental::name(element); };       \
    return sycl::detail::map<marray<decltype(each(z[0])), N>>(each, z);                            \
  }

#define FALX_COMPLEX_FUNCTION(name, Result)                                                        \
  template <typename T> Result name(const complex<T> &z) {                                         \
    return std::name(sycl::detail::to_standard(z));                                                \
  }                                                                                                \
  FALX_COMPLEX_ON_ELEMENTS(name)
FALX_COMPLEX_FUNCTION(abs, T)
FALX_COMPLEX_FUNCTION(arg, T)
FALX_COMPLEX_FUNCTION(norm, T)
FALX_COMPLEX_FUNCTION(acos, complex<T>)
FALX_COMPLEX_FUNCTION(acosh, complex<T>)
FALX_COMPLEX_FUNCTION(asin, complex<T>)
FALX_COMPLEX_FUNCTION(asinh, complex<T>)
FALX_COMPLEX_FUNCTION(atan, complex<T>)
FALX_COMPLEX_FUNCTION(atanh, complex<T>)
FALX_COMPLEX_FUNCTION(conj, complex<T>)
FALX_COMPLEX_FUNCTION(cos, complex<T>)
FALX_COMPLEX_FUNCTION(cosh, complex<T>)
FALX_COMPLEX_FUNCTION(exp, complex<T>)
FALX_COMPLEX_FUNCTION(log, complex<T>)
FALX_COMPLEX_FUNCTION(log10, complex<T>)
FALX_COMPLEX_FUNCTION(proj, complex<T>)
FALX_COMPLEX_FUNCTION(sin, complex<T>)
FALX_COMPLEX_FUNCTION(sinh, complex<T>)
FALX_COMPLEX_FUNCTION(sqrt, complex<T>)
FALX_COMPLEX_FUNCTION(tan, complex<T>)
FALX_COMPLEX_FUNCTION(tanh, complex<T>)
#undef FALX_COMPLEX_FUNCTION

template <typename T> constexpr T real(const complex<T> &z) { return z.real(); }
template <typename T> constexpr T imag(const complex<T> &z) { return z.imag(); }
FALX_COMPLEX_ON_ELEMENTS(real)
FALX_COMPLEX_ON_ELEMENTS(imag)
#undef FALX_COMPLEX_ON_ELEMENTS

#define FALX_COMPLEX_OF_REAL(name)                                                                 \
  template <typename X, typename T = sycl::detail::complex_part_t<X>> constexpr auto name(X x) {   \
    return experimental::name(complex<T>(T(x)));                                                   \
  }
FALX_COMPLEX_OF_REAL(real)
FALX_COMPLEX_OF_REAL(imag)
FALX_COMPLEX_OF_REAL(arg)
FALX_COMPLEX_OF_REAL(norm)
FALX_COMPLEX_OF_REAL(conj)
FALX_COMPLEX_OF_REAL(proj)
#undef FALX_COMPLEX_OF_REAL

template <typename T, typename = sycl::detail::if_real<T>>
complex<T> polar(const T &rho, const T &theta = T()) {
  return std::polar<sycl::detail::computed_t<T>>(rho, theta);
}
template <typename T, std::size_t N>
marray<complex<T>, N> polar(const marray<T, N> &rho, const marray<T, N> &theta) {
  return sycl::detail::map<marray<complex<T>, N>>(
      [](T r, T angle) { return experimental::polar(r, angle); }, rho, theta);
}

/// At least one of the two is complex. The result has the wider of their parts.
template <typename X, typename Y, typename A = sycl::detail::complex_part_t<X>,
          typename B = sycl::detail::complex_part_t<Y>,
          std::enable_if_t<std::is_same_v<X, complex<A>> || std::is_same_v<Y, complex<B>>, int> = 0>
auto pow(const X &base, const Y &exponent) {
  using result = complex<std::conditional_t<(sizeof(A) > sizeof(B)), A, B>>;
  return result(std::pow(sycl::detail::to_standard(result(base)),
                         sycl::detail::to_standard(result(exponent))));
}
template <typename X, typename Y, std::size_t N, typename Z = decltype(experimental::pow(X(), Y()))>
marray<Z, N> pow(const marray<X, N> &base, const marray<Y, N> &exponent) {
  return sycl::detail::map<marray<Z, N>>([](X x, Y y) { return experimental::pow(x, y); }, base,
                                         exponent);
}
template <typename X, typename Y, std::size_t N, typename Z = decltype(experimental::pow(X(), Y()))>
marray<Z, N> pow(const marray<X, N> &base, const Y &exponent) {
  return experimental::pow(base, marray<Y, N>(exponent));
}
template <typename X, typename Y, std::size_t N, typename Z = decltype(experimental::pow(X(), Y()))>
marray<Z, N> pow(const X &base, const marray<Y, N> &exponent) {
  return experimental::pow(marray<X, N>(base), exponent);
}

} // namespace ext::oneapi::experimental
} // namespace sycl

#include <sycl/detail/restore_macros.inc>
