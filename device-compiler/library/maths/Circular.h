// Sines, cosines and tangents. Each splits its argument into right angles and a small rest.
#pragma once

#include "device-compiler/library/maths/Real.h"

namespace falx::maths {

/// Quadrant right angles, give or take whole turns, and Rest radians, which is at most about pi/4.
template <typename T> struct Angle {
  Whole<T> Quadrant;
  T Rest;
};

/// Below this, three parts of pi/2 are enough.
template <typename T> constexpr T ModestAngle = IsFloat<T> ? 0x1p17 : 0x1p40;

template <typename T> Angle<T> reduceModest(T X) {
  const auto Quadrant = Whole<T>::nearest(X, 2 / Pi<double>);
  for (const T Part : Coefficients<T>::HalfPi)
    X = fma(Quadrant.value(), -Part, X);
  return {Quadrant, X};
}

/// Payne and Hanek's method. A huge X is a whole number times 2^(32 j), so the leading bits of 2/pi
/// add only whole turns to X * 2/pi. Row j of the table holds the bits that follow those.
template <typename T> Angle<T> reduceHuge(T X) {
  const int LastPlace = int(toBits(abs(X)) >> FractionBits<T>) - Bias<T> - FractionBits<T>;
  const int Row = (LastPlace < 0 ? 0 : LastPlace) >> 5;
  const double *Parts = TwoOverPi[Row], Count = X * twoTo<double>(-32 * Row);

  // Each of the first two products gives up its whole number exactly.
  const double First = rint(Count * Parts[0]);
  const auto Finish = [&](double Second, double Rest) {
    const double Quadrants = fma(rint(First / 4), -4, First) + Second;
    return Angle<T>{Whole<T>::nearest(T(Quadrants)), T(Rest)};
  };
  if constexpr (IsFloat<T>) {
    const double Left = fma(Count, Parts[0], -First), Second = rint(fma(Count, Parts[1], Left));
    return Finish(Second,
                  fma(Count, Parts[2], fma(Count, Parts[1], Left - Second)) * (Pi<double> / 2));
  } else {
    const auto Top = exactProduct(Count, Parts[0]), Upper = exactProduct(Count, Parts[1]),
               Lower = exactProduct(Count, Parts[2]);
    const auto Left = exactOrderedSum(Top.High - First, Top.Low);
    const double Second = rint(Left.High + Upper.High);
    const auto Coarse = exactOrderedSum(Left.High - Second, Upper.High);
    const auto Fine = exactSum(Upper.Low, Lower.High), Both = exactSum(Coarse.High, Fine.High);
    const double Low =
        (Left.Low + Coarse.Low) + (Fine.Low + Both.Low) + fma(Count, Parts[3], Lower.Low);
    const auto &HalfPi = Coefficients<T>::HalfPi;
    return Finish(Second, fma(Both.High, HalfPi[0], fma(Both.High, HalfPi[1], Low * HalfPi[0])));
  }
}

template <typename T> Angle<T> reduce(T X) {
  Angle<T> Reduced = reduceModest(X);
  if (!isSmallerThan(X, ModestAngle<T>)) [[unlikely]]
    Reduced = reduceHuge(X);
  return Reduced;
}

/// The angle of X * pi radians.
template <typename T> Angle<T> reduceHalfTurns(T X) {
  const T WithinTurn = fma(rint(X / 2), -2, X);
  const auto Quadrant = Whole<T>::nearest(WithinTurn, 2);
  return {Quadrant, fma(Quadrant.value(), -0.5, WithinTurn) * Pi<T>};
}

template <typename T> struct SineAndCosine {
  T Sine, Cosine;
};

template <typename T> SineAndCosine<T> sincos(Angle<T> Of) {
  using C = Coefficients<T>;
  const T R = Of.Rest, Z = R * R;
  // Adding zero to the cube keeps the sign of sin(-0), since the polynomial is negative.
  const T Sine = fma(fma(R, Z, 0), polynomial(Z, C::Sine), R);
  const T Cosine = fma(Z, polynomial(Z, C::Cosine), 1);
  const bool Swap = Of.Quadrant.isOdd();
  const Bits<T> Turn = Of.Quadrant.shiftedBy(Width<T> - 2), RightAngle = Bits<T>(1)
                                                                         << (Width<T> - 2);
  return {flipSign(Swap ? Cosine : Sine, Turn), flipSign(Swap ? Sine : Cosine, Turn + RightAngle)};
}

template <typename T> T tan(Angle<T> Of) {
  // R cot(R) needs a far shorter polynomial than tan(R), and half of the quadrants divide anyway.
  const T R = Of.Rest, Ratio = fma(R * R, polynomial(R * R, Coefficients<T>::Cotangent), 1);
  const bool Swap = Of.Quadrant.isOdd();
  return quotient(Swap ? -Ratio : R, Swap ? R : Ratio);
}

// Adding zero makes a zero positive, as OpenCL wants those of sinpi(|x|) and cospi(x).

template <typename T> T sinpi(T X) {
  return flipSign(sincos(reduceHalfTurns(abs(X))).Sine + 0, toBits(X));
}

template <typename T> T cospi(T X) { return sincos(reduceHalfTurns(X)).Cosine + 0; }

template <typename T> T tanpi(T X) {
  const Angle<T> Of = reduceHalfTurns(abs(X));
  const T OnAxis =
      flipSign(Of.Quadrant.isOdd() ? Infinity<T> : 0, Of.Quadrant.shiftedBy(Width<T> - 2));
  return flipSign(Of.Rest == 0 ? OnAxis : tan(Of), toBits(X));
}

} // namespace falx::maths
