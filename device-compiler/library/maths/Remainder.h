// Remainders, which are exact. A fused multiply-add takes a multiple of the divisor away without
// rounding, so a quotient need only be right to within one.
#pragma once

#include "device-compiler/library/maths/Logarithm.h"

namespace falx::maths {

/// The most bits of a quotient that a rough reciprocal gives to within one.
template <typename T> constexpr int QuotientBits = FractionBits<T> - 5;

/// A less a multiple of B, between -B and B. `Inverse` is about 1 / B.
template <typename T> T signedRemainder(T A, T B, T Inverse) {
  return fma(Whole<T>::nearest(A, Inverse).value(), -B, A);
}

/// Long division, for any A that is at least B.
template <typename T> T longRemainder(T A, T B) {
  if (!(A < Infinity<T> && B > 0))
    return NotANumber<T>;
  const Split<T> Divisor = split(B);
  const T Inverse = reciprocal(Divisor.Mantissa);
  auto [Rest, Places] = split(A);
  Places -= Divisor.Exponent;
#pragma nounroll
  do {
    const T Step = atMost(Places, QuotientBits<T>);
    Rest = signedRemainder(Rest * Whole<T>::nearest(Step).scale(1), Divisor.Mantissa, Inverse);
    Places -= Step;
  } while (Places > 0);
  return timesTwoTo(Rest < 0 ? Rest + Divisor.Mantissa : Rest, Divisor.Exponent);
}

/// fmod of two numbers without sign bits.
template <typename T> T unsignedRemainder(T A, T B) {
  const T Inverse = reciprocal(B), Signed = signedRemainder(A, B, Inverse);
  T Rest = Signed < 0 ? Signed + B : Signed;
  if (!(isSmallerThan(A * Inverse, twoTo<T>(QuotientBits<T>)) &&
        isSmallerThan(B, twoTo<T>(Bias<T> - 16)))) [[unlikely]]
    Rest = longRemainder(A < B ? B : A, B);
  return A < B ? A : Rest;
}

template <typename T> T fmod(T X, T Y) { return copysign(unsignedRemainder(abs(X), abs(Y)), X); }

/// Sets `Quotient` to the lowest `Count` bits of the nearest whole quotient, with its sign.
template <int Count, typename T> T remquo(T X, T Y, int &Quotient) {
  const T B = abs(Y);
  T Rest = unsignedRemainder(abs(X), B * (1 << Count));
  int Taken = 0;
  for (int Multiple = 1 << (Count - 1); Multiple; Multiple /= 2)
    if (Rest >= B * Multiple) {
      Rest -= B * Multiple;
      Taken += Multiple;
    }
  if (2 * Rest > B || (2 * Rest == B && Taken % 2 == 1)) {
    Rest -= B;
    ++Taken;
  }
  Quotient = hasSignBit(X) != hasSignBit(Y) ? -Taken : Taken;
  return flipSign(Rest, toBits(X));
}

} // namespace falx::maths
