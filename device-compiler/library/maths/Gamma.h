// The gamma function and its logarithm: by the recurrence for a small argument, by Stirling's
// formula for a large one, and by reflection for a negative one.
#pragma once

#include "device-compiler/library/maths/Circular.h"
#include "device-compiler/library/maths/Power.h"

namespace falx::maths {

constexpr double HalfLogOfTwoPi = 0.918938533204672741780;

/// What Stirling's formula lacks of lgamma(A), plus `Constant`, from A = 4.5.
template <typename T> T stirlingCorrection(T A, T Constant) {
  const T R = reciprocal(A);
  return fma(R, polynomial(R * R, Coefficients<T>::Stirling), Constant);
}

template <typename T> T lgammaOfPositive(T A) {
  // Every range comes to Factor * log(Argument) + Rest, so that there is one logarithm.
  T Factor, Argument, Rest;
  if (isSmallerThan(A, 4.5)) {
    const T Steps = Whole<T>::nearest(A).value(), R = A - Steps;
    Rest = R * polynomial(R, Coefficients<T>::LogGamma);
    // The recurrence leads to 2 + R through none, one or two of these factors.
    const bool IsBelow = Steps < 2;
    const T One = IsBelow ? A : A - 1, Two = fma(One, IsBelow ? A : A - 3, One);
    Factor = IsBelow ? -1 : Steps == 2 ? 0 : 1;
    Argument = abs(Steps - 2) == 2 ? Two : One;
  } else {
    Factor = A - T(0.5);
    Argument = A;
    // The limit keeps both infinity - infinity and the reciprocal of infinity out.
    const T Finite = atMost(A, twoTo<T>(Bias<T> - 2));
    Rest = stirlingCorrection<T>(Finite, HalfLogOfTwoPi) - Finite;
  }
  return fma(Factor, log(Argument), Rest) + 0;
}

template <typename T> T lgamma(T X) {
  const T A = abs(X);
  T Result = lgammaOfPositive(A);
  if (X < -Roundoff<T>) [[unlikely]]
    Result = rint(A) == A ? Infinity<T> : -log(abs(sinpi(A)) * (A * T(1 / Pi<double>))) - Result;
  return Result;
}

/// The factorials that T can hold are exact.
template <typename T> T gammaByRecurrence(T X) {
  const T R = X - Whole<T>::nearest(X).value();
  const T Inverse = fma(R, polynomial(R, Coefficients<T>::InverseGamma), 1);
  // The factors between X and 1 + R. Those of a negative X run from X up to R itself.
  const bool IsAbove = X > T(0.5);
  T Product = IsAbove ? 1 : R;
  const T Step = IsAbove ? -1 : 1;
#pragma nounroll
  for (T Factor = IsAbove ? X - 1 : X; Factor != R; Factor += Step)
    Product *= Factor;
  // -0 less -0 has lost its sign.
  return (IsAbove ? Product : 1) / (IsAbove ? Inverse : X == 0 ? X : Inverse * Product);
}

template <typename T> T gammaByStirling(T X) {
  // Further out, the result is infinite or zero.
  const T A = atMost(abs(X), IsFloat<T> ? 50 : 200);
  const Bits<T> Field = exponentField(A);
  const Sum<T> Power = times(
      A - T(0.5), preciseLog<T>({fromBits<T>(toBits(A) - Field), exponentValue<T>(Field, 0)}));
  const Sum<T> Main = exactOrderedSum(Power.High, -A);
  const Sum<T> Total = exactOrderedSum(Main.High, stirlingCorrection<T>(A, HalfLogOfTwoPi));
  const auto [Fraction, Exponent] = preciseExp<T>({Total.High, Power.Low + Main.Low + Total.Low});
  if (!(X > 0)) [[unlikely]]
    return X == X ? timesTwoTo(quotient(Pi<T>, sinpi(X) * A * Fraction), -Exponent.value()) : X;
  return timesTwoTo(Fraction, Exponent.value());
}

template <typename T> T tgamma(T X) {
  // Each step of the recurrence adds a rounding error.
  const T Result =
      isSmallerThan(X, IsFloat<T> ? 16 : 24) ? gammaByRecurrence(X) : gammaByStirling(X);
  return X < 0 && rint(X) == X ? NotANumber<T> : Result;
}

} // namespace falx::maths
