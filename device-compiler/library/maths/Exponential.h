// Exponentials. Each splits its argument into n log(2) and a small rest, which a polynomial takes.
#pragma once

#include "device-compiler/library/maths/Real.h"

namespace falx::maths {

/// Fraction * 2^Exponent, for any exponent. If that is far out of range, Fraction may be anything.
template <typename T> T scaleAnywhere(T Fraction, T Exponent) {
  if (isSmallerThan(Exponent, 2 * Bias<T> - 8))
    return timesTwoTo(Fraction, Exponent);
  return Exponent < 0 ? 0 : Exponent * Infinity<T>;
}

/// Fraction * 2^Exponent, with Fraction near 1.
template <typename T> struct Scaled {
  bool isNormal() const { return isSmallerThan(Exponent.value(), Bias<T> - 2); }

  T value() const {
    if constexpr (target::HasLdexp)
      return scaleAnywhere(Fraction, Exponent.value());
    T Result = Exponent.scale(Fraction);
    if (!isNormal()) [[unlikely]]
      Result = scaleAnywhere(Fraction, Exponent.value());
    return Result;
  }

  T Fraction;
  Whole<T> Exponent;
};

/// X is Count * log(2) + Rest.
template <typename T> struct Octaves {
  using C = Coefficients<T>;
  explicit Octaves(T X)
      : Count(Whole<T>::nearest(X, C::Log2OfE[0])),
        Rest(fma(Count.value(), -C::Ln2[1], fma(Count.value(), -C::Ln2[0], X))) {}

  Whole<T> Count;
  T Rest;
};

/// e^X, less than 1 ulp out, so that a result which T can hold is exact.
template <typename T> Scaled<T> preciseExp(Sum<T> X) {
  using C = Coefficients<T>;
  const auto Count = Whole<T>::nearest(X.High, C::Log2OfE[0]);
  const T R = fma(Count.value(), -C::Ln2[0], X.High), Low = fma(Count.value(), -C::Ln2[1], X.Low);
  const T Curve = polynomial(R, C::Exp), Square = R * R;
  // e^(R + Low) is 1 + R + R^2 Curve + Low e^R.
  const T FromLow = fma(Low, fma(Square, Curve, R), Low);
  return {1 + (R + fma(Square, Curve, FromLow)), Count};
}

/// 2^(X Factor + Offset), by the GPU's instruction.
template <int Offset = 0, typename T> T expByInstruction(T X, const T (&Factor)[2]) {
  // Adding this rounds to an integer, and leaves it biased in the lowest bits.
  constexpr T Base = 0x1.8p23f, Shifter = Base + Bias<T> + Offset;
  const T Shifted =
      __builtin_fminf(__builtin_fmaxf(fma(X, Factor[0], Shifter), Base + 1), Base + 2 * Bias<T>);
  const T Rest = fma(X, Factor[1], fma(X, Factor[0], Shifter - Shifted));
  return target::exp2(Rest) * fromBits<T>(toBits(Shifted) << 23);
}

template <typename T> T exp(T X) {
  if constexpr (HasTranscendentals<T>)
    return expByInstruction(X, Coefficients<T>::Log2OfE);
  const auto [Count, R] = Octaves(X);
  return Scaled<T>{fma(fma(polynomial(R, Coefficients<T>::Exp), R, 1), R, 1), Count}.value();
}

template <typename T> T exp2(T X) {
  if constexpr (HasTranscendentals<T>) {
    // The instruction gives no subnormal result.
    const bool IsTiny = X < 1 - Bias<T>;
    const T Power = target::exp2(IsTiny ? X + 64 : X);
    return IsTiny ? Power * twoTo<T>(-64) : Power;
  }
  const auto Count = Whole<T>::nearest(X);
  const T R = X - Count.value();
  return Scaled<T>{fma(polynomial(R, Coefficients<T>::Exp2), R, 1), Count}.value();
}

template <typename T> T exp10(T X) {
  using C = Coefficients<T>;
  if constexpr (HasTranscendentals<T>)
    return expByInstruction(X, C::Log2Of10);
  const auto [High, Low] = exactProduct(X, C::Ln10[0]);
  return preciseExp<T>({High, fma(X, C::Ln10[1], Low)}).value();
}

template <typename T> T expm1(T X) {
  // Beyond these the result is -1 or infinite.
  constexpr T Least = -40, Most = IsFloat<T> ? 89 : 710;
  const auto [Count, R] = Octaves(atMost(X < Least ? Least : X, Most));
  const T OfRest = fma(R * R, polynomial(R, Coefficients<T>::Exp), R);
  // 2^Count can overflow where the result does not, so this finds half of the result.
  const T Scale = Count.scale(0.5);
  return isSmallerThan(X, Roundoff<T>) ? X : 2 * fma(Scale, OfRest, Scale - T(0.5));
}

} // namespace falx::maths
