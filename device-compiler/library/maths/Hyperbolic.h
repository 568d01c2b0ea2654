// The hyperbolic functions and their inverses.
#pragma once

#include "device-compiler/library/maths/Exponential.h"
#include "device-compiler/library/maths/Logarithm.h"

namespace falx::maths {

/// (e^A + Sign e^-A) / 2, by the formula for the sinh or cosh of the sum n log(2) + R. That needs
/// no division, and for a small A it leaves the series of sinh alone, with nothing to cancel.
template <int Sign, typename T> T halfSumOfExponentials(T A) {
  using C = Coefficients<T>;
  const auto [Count, R] = Octaves(A);
  const T Z = R * R, Sinh = fma(R * Z, polynomial(Z, C::Sinh), R);
  const T CoshLessOne = Z * polynomial(Z, C::Cosh);
  const T Rising = Count.scale(0.5), Falling = Sign * Count.unscale(0.5);
  const T Same = Rising + Falling, Other = Rising - Falling;
  T Result = Same + fma(Other, Sinh, Same * CoshLessOne);
  if (!isSmallerThan(Count.value(), Bias<T> - 2)) [[unlikely]]
    Result = scaleAnywhere(1 + (Sinh + CoshLessOne), Count.value() - 1);
  return Result;
}

template <typename T> T sinh(T X) { return copysign(halfSumOfExponentials<-1>(abs(X)), X); }

template <typename T> T cosh(T X) {
  if constexpr (HasTranscendentals<T>) {
    const T Half = expByInstruction<-1>(abs(X), Coefficients<T>::Log2OfE);
    return fma(reciprocal(Half), 0.25, Half);
  }
  return halfSumOfExponentials<1>(abs(X));
}

template <typename T> T tanh(T X) {
  using C = Coefficients<T>;
  if constexpr (HasTranscendentals<T>) {
    const T A = abs(X), Near = fma(A * (A * A), polynomial(A * A, C::Tanh), A);
    const T Far = fma(reciprocal(target::exp2(A * (2 * C::Log2OfE[0])) + 1), -2, 1);
    return copysign(A < T(0.6) ? Near : Far, X);
  }
  // The formula for the tanh of the sum n log(2) / 2 + R, whose first term has the tanh Less /
  // More.
  const T A = atMost(abs(X), 20);
  const auto Count = Whole<T>::nearest(A, 2 * C::Log2OfE[0]);
  const T R = fma(Count.value(), -C::Ln2[1] / 2, fma(Count.value(), -C::Ln2[0] / 2, A));
  const T Less = Count.scale(1) - 1, More = Count.scale(1) + 1;
  const T Excess = R * R * polynomial(R * R, C::Coth);
  return copysign(
      quotient(fma(Less, Excess, fma(More, R, Less)), fma(More, Excess, fma(Less, R, More))), X);
}

/// From here on, asinh(x) and acosh(x) are both log(2 x).
template <typename T> constexpr T HugeHyperbolic = twoTo<T>(FractionBits<T> + 3);

/// log(1 + Modest), or if A is huge log(2 A).
template <typename T> T inverseHyperbolic(T A, T Modest) {
  const bool IsModest = isSmallerThan(A, HugeHyperbolic<T>);
  const T Result = finiteLog1p<T>(IsModest ? Modest : A, IsModest ? 0 : 1);
  return A < Infinity<T> ? Result : A;
}

template <typename T> T asinh(T X) {
  // sqrt(1 + A^2) - 1 is A^2 / (sqrt(1 + A^2) + 1), in which nothing cancels.
  const T A = abs(X), Square = fma(A, A, 1);
  const T Root = IsFloat<T> ? roughRoot(Square) : root(Square);
  return copysign(inverseHyperbolic(A, fma(A, roughQuotient(A, Root + 1), A)), X);
}

template <typename T> T acosh(T X) {
  const T Result = inverseHyperbolic(X, (X - 1) + roughRoot(fma(X, X, -1)));
  return X < 1 ? NotANumber<T> : Result;
}

template <typename T> T atanh(T X) {
  const T A = abs(X), Result = finiteLog1p(quotient(2 * A, 1 - A), T(0)) / 2;
  return copysign(isSmallerThan(A, 1) ? Result : A == 1 ? Infinity<T> : NotANumber<T>, X);
}

} // namespace falx::maths
