// The bits of a float or a double, and arithmetic that the maths functions share.
//
// The code of this folder is compiled without contraction, so each operation rounds as written.
#pragma once

// From the folder of the target that the library is being built for.
#include "Instructions.h"

#include "device-compiler/library/maths/Coefficients.h"

namespace falx::maths {

template <typename T> struct Format;

template <> struct Format<float> {
  using Bits = unsigned;
  using Signed = int;
  static constexpr int FractionBits = 23, Bias = 127;
};

template <> struct Format<double> {
  using Bits = unsigned long;
  using Signed = long;
  static constexpr int FractionBits = 52, Bias = 1023;
};

template <typename T> using Bits = typename Format<T>::Bits;
template <typename T> constexpr int FractionBits = Format<T>::FractionBits;
template <typename T> constexpr int Bias = Format<T>::Bias;
template <typename T> constexpr int Width = 8 * sizeof(T);
template <typename T> constexpr bool IsFloat = sizeof(T) == 4;
/// Whether the target has instructions for the exponential and the logarithm of a T.
template <typename T> constexpr bool HasTranscendentals = target::IsGpu && IsFloat<T>;

template <typename T> constexpr Bits<T> toBits(T X) { return __builtin_bit_cast(Bits<T>, X); }
template <typename T> constexpr T fromBits(Bits<T> Word) { return __builtin_bit_cast(T, Word); }

template <typename T> constexpr T twoTo(int Exponent) {
  return fromBits<T>(Bits<T>(Exponent + Bias<T>) << FractionBits<T>);
}

template <typename T> constexpr T Infinity = __builtin_inf();
template <typename T> constexpr T NotANumber = __builtin_nan("");
template <typename T> constexpr T LeastNormal = twoTo<T>(1 - Bias<T>);
/// Half the gap between 1 and the next number.
template <typename T> constexpr T Roundoff = twoTo<T>(-1 - FractionBits<T>);
template <typename T> constexpr T Pi = 3.14159265358979323846;

template <typename T> T abs(T X) { return __builtin_elementwise_abs(X); }
template <typename T> T rint(T X) { return __builtin_elementwise_rint(X); }
template <typename T> T copysign(T X, T Sign) { return __builtin_elementwise_copysign(X, Sign); }
template <typename T> T fma(T A, decltype(A) B, decltype(A) C) {
  return __builtin_elementwise_fma(A, B, C);
}
template <typename T> bool hasSignBit(T X) { return typename Format<T>::Signed(toBits(X)) < 0; }

/// Negates X if the highest bit of `Word` is set.
template <typename T> T flipSign(T X, Bits<T> Word) {
  return fromBits<T>(toBits(X) ^ (Word & toBits(T(-0.0))));
}

/// Unlike fmin, this keeps a NaN.
template <typename T> T atMost(T X, decltype(X) Limit) { return X > Limit ? Limit : X; }

/// Whether |X| < Limit, which is false of a NaN. Limit has at most 20 bits, and is below 2^1016.
template <typename T> bool isSmallerThan(T X, decltype(X) Limit) {
  if constexpr (target::IsGpu && !IsFloat<T>) {
    // The upper halves compare alike, and leave the slower units for doubles free.
    const auto Upper = [](T Whole) { return fromBits<float>(toBits(Whole) >> 32); };
    return abs(Upper(X)) < Upper(Limit);
  }
  return abs(X) < Limit;
}

/// A whole number, held so that both its value and its lowest bits are cheap to get. Adding a large
/// constant rounds a number and leaves it at the bottom of the fraction, with no conversion.
template <typename T> class Whole {
public:
  /// The nearest to A * B. If that is beyond 2^(FractionBits - 1), only value() is roughly right.
  static Whole nearest(T A, T B) { return Whole(fma(A, B, Shifter)); }
  static Whole nearest(T X) { return Whole(X + Shifter); }

  T value() const { return Shifted - Shifter; }
  bool isOdd() const { return toBits(Shifted) & 1; }
  /// The number times 2^Places, in two's complement. Places is at least the width of an exponent.
  Bits<T> shiftedBy(int Places) const { return toBits(Shifted) << Places; }
  /// X * 2^value(), where X and the result are normal.
  T scale(T X) const { return fromBits<T>(toBits(X) + shiftedBy(FractionBits<T>)); }
  /// X / 2^value(), likewise.
  T unscale(T X) const { return fromBits<T>(toBits(X) - shiftedBy(FractionBits<T>)); }

private:
  static constexpr T Shifter = T(1.5) * twoTo<T>(FractionBits<T>);
  explicit Whole(T Shifted) : Shifted(Shifted) {}
  T Shifted;
};

/// X * 2^Exponent, rounded once. Exponent is whole, and half of it is that of a normal number.
template <typename T> T timesTwoTo(T X, T Exponent) {
  if constexpr (target::HasLdexp)
    return __builtin_elementwise_ldexp(X, int(Exponent));
  const auto Half = Whole<T>::nearest(Exponent, 0.5);
  return X * Half.scale(1) * Whole<T>::nearest(Exponent - Half.value()).scale(1);
}

/// A number with about twice the precision of T.
template <typename T> struct Sum {
  T High, Low;
};

template <typename T> Sum<T> exactProduct(T A, T B) { return {A * B, fma(A, B, -(A * B))}; }

/// The last bit of Large is worth at least as much as that of Small.
template <typename T> Sum<T> exactOrderedSum(T Large, T Small) {
  const T High = Large + Small;
  return {High, (Large - High) + Small};
}

template <typename T> Sum<T> exactSum(T A, T B) {
  const T High = A + B, FromB = High - A;
  return {High, (A - (High - FromB)) + (B - FromB)};
}

/// Horner's rule, over every `Step`th coefficient from `First`.
template <int First, int Step, typename T, int Count> T horner(T X, const T (&Terms)[Count]) {
  if constexpr (First + Step >= Count)
    return Terms[First];
  else
    return fma(horner<First + Step, Step>(X, Terms), X, Terms[First]);
}

template <typename T, int Count> T polynomial(T X, const T (&Terms)[Count]) {
  // A GPU hides the latency of a long chain behind other waves. A CPU does better with two chains.
  if constexpr (!target::IsGpu && Count > 6)
    return fma(fma(horner<2, 2>(X * X, Terms), X, horner<1, 2>(X * X, Terms)), X, Terms[0]);
  return horner<0, 1>(X, Terms);
}

// A GPU's full division and square root take many instructions to round correctly and to serve
// every argument. These serve a divisor or a radicand that is normal, as its reciprocal must be.

/// Within 1 ulp.
template <typename T> T reciprocal(T X) {
  if constexpr (!target::IsGpu) {
    return 1 / X;
  } else if constexpr (IsFloat<T>) {
    return target::reciprocal(X);
  } else {
    const T Guess = target::reciprocal(X), Error = fma(-X, Guess, 1);
    return fma(fma(Error, Error, Error), Guess, Guess);
  }
}

/// Within 2.5 ulp.
template <typename T> T roughQuotient(T A, T B) {
  return target::IsGpu ? A * reciprocal(B) : A / B;
}

/// Little more than half an ulp out. B is positive, or A is not zero.
template <typename T> T quotient(T A, T B) {
  if constexpr (target::IsGpu) {
    T Inverse = target::reciprocal(B);
    if constexpr (!IsFloat<T>)
      Inverse = fma(fma(-B, Inverse, 1), Inverse, Inverse);
    const T Guess = A * Inverse;
    return fma(-fma(B, Guess, -A), Inverse, Guess);
  }
  return A / B;
}

/// Less than 1 ulp out, and so exact for a square. `Inverse` is the target's guess at 1 / sqrt(X).
template <typename T> T refineRoot(T X, T Inverse) {
  const T Guess = X * Inverse;
  if constexpr (IsFloat<T>)
    return fma(fma(-Guess, Guess, X), Inverse / 2, Guess);
  // The series of (1 - e)^(-1/2).
  const T Error = fma(-Guess, Inverse, 1);
  return fma(Guess * Error, fma(Error, 0.375, 0.5), Guess);
}

template <typename T> T root(T X) {
  if constexpr (target::IsGpu)
    return refineRoot(X, target::inverseRoot(X));
  return __builtin_elementwise_sqrt(X);
}

/// About 1 ulp out. X may also be zero.
template <typename T> T roughRoot(T X) {
  if constexpr (!target::IsGpu)
    return root(X);
  else if constexpr (IsFloat<T>)
    return target::root(X);
  else
    return refineRoot(X, target::inverseRoot(X + LeastNormal<T>));
}

} // namespace falx::maths
