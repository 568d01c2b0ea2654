// Powers and roots. Each is exact wherever its type can hold the result.
#pragma once

#include "device-compiler/library/maths/Exponential.h"
#include "device-compiler/library/maths/Logarithm.h"

namespace falx::maths {

/// Factor times a precise number.
template <typename T> Sum<T> times(T Factor, Sum<T> X) {
  const auto [High, Low] = exactProduct(Factor, X.High);
  return {High, fma(Factor, X.Low, Low)};
}

/// X^Y from |X|^Y, where X has its sign bit set.
template <typename T> T powerOfNegative(T X, T Y, T Size) {
  const bool IsWhole = rint(Y) == Y, IsOdd = IsWhole && rint(Y / 2) != Y / 2;
  const bool IsComplex = !IsWhole && X < 0 && X > -Infinity<T>;
  return IsComplex ? NotANumber<T> : IsOdd ? -Size : Size;
}

template <typename T> T pow(T X, T Y) {
  const Split<T> Base = split(abs(X));
  const Scaled<T> Power = preciseExp(times(Y, preciseLog(Base)));
  T Result = Power.Exponent.scale(Power.Fraction);
  if (!Power.isNormal() || X < 0) [[unlikely]] {
    const bool HasLogarithm = abs(Base.Exponent) < Infinity<T>;
    Result =
        scaleAnywhere(Power.Fraction, HasLogarithm ? Power.Exponent.value() : Y * Base.Exponent);
    if (Y == 0 || X == 1 || (X == -1 && Y == Y))
      Result = 1;
    if (hasSignBit(X))
      Result = powerOfNegative(X, Y, Result);
  }
  return Result;
}

/// A^(-2/3), with over half of its bits right.
template <typename T> T inverseSquareOfCubeRoot(T A) {
  if constexpr (HasTranscendentals<T>)
    return target::exp2(target::log2(A) * T(-2.0 / 3));
  // The bits of a number are nearly its logarithm, so a third of them give A^(-1/3) within 4%.
  // `Centre` shares that error out on both sides.
  constexpr int Half = Width<T> / 2;
  constexpr Bits<T> Third = (Bits<T>(1) << Half) / 3, Centre = 0.066 * twoTo<T>(FractionBits<T>);
  constexpr Bits<T> Start = toBits(T(1)) + (toBits(T(1)) >> Half) * Third - Centre;
  T Y = fromBits<T>(Start - (toBits(A) >> Half) * Third);

  const auto Error = [&] { return fma(-A * Y, Y * Y, 1); };
  Y *= polynomial(Error(), Coefficients<T>::InverseCubeRoot);
  if constexpr (!IsFloat<T>)
    Y = fma(Y * T(1.0 / 3), Error(), Y);
  return Y * Y;
}

template <typename T> T cbrt(T X) {
  // The residue of a tiny number would be subnormal.
  const bool IsTiny = isSmallerThan(X, LeastNormal<T> / Roundoff<T>);
  const T A = IsTiny ? abs(X) * T(0x1p90) : abs(X);
  const T Slope = inverseSquareOfCubeRoot(A), Guess = A * Slope;
  const T Root = fma(fma(-Guess * Guess, Guess, A), Slope * T(1.0 / 3), Guess);
  // Zero and infinity are their own roots.
  return X + X == X ? X : copysign(IsTiny ? Root * T(0x1p-30) : Root, X);
}

template <typename T> T hypot(T X, T Y) {
  T Squares = fma(X, X, Y * Y), Unit = 1;
  constexpr T Least = LeastNormal<T> / Roundoff<T>;
  if (!isPositiveNormal(Squares * Roundoff<T>)) [[unlikely]] {
    constexpr T Large = twoTo<T>(3 * Bias<T> / 4), Small = 1 / Large;
    const T Scale = Squares < Least ? Large : Small;
    Unit = Squares < Least ? Small : Large;
    Squares = fma(X * Scale, X * Scale, (Y * Scale) * (Y * Scale));
    // An infinity wins even over a NaN.
    const bool IsInfinite = abs(X) == Infinity<T> || abs(Y) == Infinity<T>;
    if (IsInfinite || Squares == 0) {
      Unit = IsInfinite ? Infinity<T> : 0;
      Squares = 1;
    }
  }
  return root(Squares) * Unit;
}

} // namespace falx::maths
