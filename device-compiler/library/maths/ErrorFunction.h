// The error function and its complement, each by one formula, since a wave would run the formulas
// of several ranges one after another.
#pragma once

#include "device-compiler/library/maths/Exponential.h"

namespace falx::maths {

template <typename T> T erf(T X) {
  using C = Coefficients<T>;
  // From here on, the result rounds to 1.
  constexpr T Last = IsFloat<T> ? 4 : 6;
  if constexpr (HasTranscendentals<T>) {
    // The instruction for 2^x is cheap, but 1 - 2^x cancels near zero.
    const T A = __builtin_fminf(abs(X), Last), Near = fma(X, polynomial(X * X, C::ErfNear), X);
    const T Far = copysign(1 - target::exp2(A * polynomial(A, C::ErfFar)), X);
    return abs(X) >= 1 ? Far : Near;
  }
  // 1 - 2^(A Slope), found in the way of expm1.
  const T A = atMost(abs(X), Last), Slope = polynomial(A, C::Erf);
  const auto Count = Whole<T>::nearest(A, Slope);
  const T R = fma(A, Slope, -Count.value()), Scale = Count.scale(1);
  return copysign(fma(-Scale, R * polynomial(R, C::Exp2), 1 - Scale), X);
}

template <typename T> T erfc(T X) {
  // From here on, the result rounds to 0.
  constexpr T Last = IsFloat<T> ? 10.125 : 27.5;
  // e^(A^2) erfc(A) falls as 1 / A, and is smooth in A / (A + 4).
  const T A = atMost(abs(X), Last), Inverse = reciprocal(A + 4);
  const T Smooth = Inverse * polynomial(fma(A, Inverse, -0.5), Coefficients<T>::Erfc);
  const auto [Square, Lost] = exactProduct(A, A);
  const T Tail = exp(-Square) * fma(-Smooth, Lost, Smooth);
  return isSmallerThan(X, Roundoff<T> / 4) ? 1 : hasSignBit(X) ? 2 - Tail : Tail;
}

} // namespace falx::maths
