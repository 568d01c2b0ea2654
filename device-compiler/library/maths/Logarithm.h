// Logarithms. Each splits its argument into a power of two and a factor near 1.
#pragma once

#include "device-compiler/library/maths/Real.h"

namespace falx::maths {

/// A number as Mantissa * 2^Exponent, where Mantissa is within a factor of sqrt(2) from 1.
template <typename T> struct Split {
  T Mantissa, Exponent;
};

/// What the bits of X must lose to be those of its mantissa. X is positive and normal.
template <typename T> Bits<T> exponentField(T X) {
  // The lower half of a double plays no part, which saves a GPU an instruction.
  constexpr T RootHalf = 0x1.6a09ep-1;
  return (toBits(X) - toBits(RootHalf)) >> FractionBits<T> << FractionBits<T>;
}

/// The exponent that exponentField found, plus `Offset`.
template <typename T> T exponentValue(Bits<T> Field, T Offset) {
  if constexpr (IsFloat<T>)
    return fma(T(int(Field)), twoTo<T>(-FractionBits<T>), Offset);
  // Conversions to double are slow or missing. This sets the last bits of 2^52 instead.
  constexpr T Base = twoTo<T>(FractionBits<T>);
  const Bits<T> Biased = (Field + toBits(T(1))) >> FractionBits<T>;
  return fromBits<T>(toBits(Base) | Biased) + (Offset - (Base + Bias<T>));
}

template <typename T> bool isPositiveNormal(T X) {
  // A GPU compares 32 bits at a time, and the upper half of a double is enough.
  constexpr int Ignored = target::IsGpu ? Width<T> - 32 : 0;
  constexpr Bits<T> Least = toBits(LeastNormal<T>) >> Ignored, End = toBits(Infinity<T>) >> Ignored;
  if constexpr (target::IsGpu)
    return unsigned((toBits(X) >> Ignored) - Least) < End - Least;
  return toBits(X) - Least < End - Least;
}

/// log(X), where X is zero, infinite, negative or a NaN.
template <typename T> T specialLogarithm(T X) {
  return X == 0 ? -Infinity<T> : X < 0 ? NotANumber<T> : X;
}

/// If the logarithm of X is not finite, it takes the place of the exponent. So it reaches the
/// result of any formula that adds a positive multiple of the exponent.
template <typename T> Split<T> split(T X) {
  constexpr int Boost = FractionBits<T>;
  T Offset = 0;
  if constexpr (HasTranscendentals<T>) {
    // Without a branch, a short kernel can still run several work-items in one thread.
    const bool IsTiny = X < LeastNormal<T>;
    X = IsTiny ? X * twoTo<T>(Boost) : X;
    const T Rough = target::log2(X);
    Offset = __builtin_isfinite(Rough) ? (IsTiny ? -Boost : 0) : Rough;
  } else if (!isPositiveNormal(X)) [[unlikely]] {
    Offset = X > 0 && X < 1 ? -Boost : specialLogarithm(X);
    X *= twoTo<T>(Boost);
  }
  const Bits<T> Field = exponentField(X);
  return {fromBits<T>(toBits(X) - Field), exponentValue(Field, Offset)};
}

/// log(1 + F) - F as a product, for the F of a mantissa.
template <typename T> struct Curvature {
  explicit Curvature(T F) {
    using C = Coefficients<T>;
    if constexpr (IsFloat<T>) {
      First = F * F;
      Second = polynomial(F, C::Log);
    } else {
      // log(1 + F) is 2 atanh(S), and 2 S is F - S F.
      const T S = roughQuotient(F, F + 2);
      First = S;
      Second = fma(S * S, polynomial(S * S, C::Atanh), -F);
    }
  }

  T First, Second;
};

/// log((1 + F) * 2^Exponent).
template <typename T> T naturalLogarithm(T F, T Exponent) {
  const auto [First, Second] = Curvature(F);
  // The nearest float to log(2) happens to be close enough by itself.
  if constexpr (IsFloat<T>)
    return fma(Exponent, 0.693147181f, fma(First, Second, F));
  const auto &Ln2 = Coefficients<T>::Ln2;
  return fma(Exponent, Ln2[0], F + fma(First, Second, Exponent * Ln2[1]));
}

/// log(Mantissa) times the constant `Factor`.
template <typename T> T scaledLogarithm(T Mantissa, const T (&Factor)[2]) {
  const T F = Mantissa - 1;
  const auto [First, Second] = Curvature(F);
  return fma(F, Factor[0], fma(First * Second, Factor[0], F * Factor[1]));
}

template <typename T> T log(T X) {
  if constexpr (IsFloat<T> && target::HasAccurateLogarithm)
    return __builtin_elementwise_log(X);
  const auto [Mantissa, Exponent] = split(X);
  return naturalLogarithm(Mantissa - 1, Exponent);
}

template <typename T> T log2(T X) {
  const auto [Mantissa, Exponent] = split(X);
  return Exponent + scaledLogarithm(Mantissa, Coefficients<T>::Log2OfE);
}

template <typename T> T log10(T X) {
  using C = Coefficients<T>;
  const auto [Mantissa, Exponent] = split(X);
  return fma(Exponent, C::Log10Of2[0],
             fma(Exponent, C::Log10Of2[1], scaledLogarithm(Mantissa, C::Log10OfE)));
}

/// log((1 + X) * 2^Offset), where 1 + X is positive and finite. Offset need not be finite.
template <typename T> T finiteLog1p(T X, T Offset) {
  const Bits<T> Field = exponentField(1 + X);
  // The mantissa less 1 is X / 2^e + (1 / 2^e - 1), which keeps the bits that 1 + X lost. Since
  // 1 / 2^e may be subnormal, it is made from four times as much.
  const T Rest = fma(fromBits<T>(toBits(T(4)) - Field), 0.25, -1);
  return naturalLogarithm(fromBits<T>(toBits(X) - Field) + Rest, exponentValue(Field, Offset));
}

template <typename T> T log1p(T X) {
  const T Result = copysign(finiteLog1p(X, T(0)), X);
  return isPositiveNormal(1 + X) ? Result : specialLogarithm(1 + X);
}

/// The logarithm of a finite number, with the ten or so further bits that its exponential needs.
template <typename T> Sum<T> preciseLog(Split<T> X) {
  using C = Coefficients<T>;
  // log(1 + F) is 2 atanh(V / 2), which is V + V^3 / 12 + V^5 Tail(V^2).
  const T F = X.Mantissa - 1, Inverse = reciprocal(fma(F, 0.5, 1)), V = F * Inverse;
  const T LowOfV = fma(V * T(-0.5), F, F - V) * Inverse;
  const Sum<T> Square = exactProduct(V, V), Cube = exactProduct(V, Square.High);

  // 12 times the nearest number to 1/12 is 1 + Excess.
  constexpr T Twelfth = T(1) / 12, Excess = IsFloat<T> ? 0x1p-25 : -0x1p-54;
  const T High = fma(Cube.High, Twelfth, V);
  T Low = fma(Cube.High, Twelfth, V - High);
  Low = fma(fma(V, Square.Low, Cube.Low), Twelfth, Low);
  Low = fma(LowOfV, fma(Square.High, 0.25, 1), Low);
  Low = fma(Cube.High, fma(Square.High, polynomial(Square.High, C::AtanhTail), -Excess * Twelfth),
            Low);

  // ShortLn2 leaves room for the product to be exact.
  const Sum<T> Total = exactOrderedSum(X.Exponent * C::ShortLn2[0], High);
  return exactOrderedSum(Total.High, fma(X.Exponent, C::ShortLn2[1], Total.Low + Low));
}

} // namespace falx::maths
