// The inverses of the sine, the cosine and the tangent.
#pragma once

#include "device-compiler/library/maths/Real.h"

namespace falx::maths {

/// Offset + k asin(R) for R up to 1/2, given k R and R^2.
template <typename T> T plusArcsine(T Offset, T Multiple, T Square) {
  return fma(Multiple * Square, polynomial(Square, Coefficients<T>::Arcsine), Offset + Multiple);
}

// Above 1/2, acos(A) is 2 asin(R), where R^2 is (1 - A) / 2.

template <typename T> T asin(T X) {
  const T A = abs(X);
  T Offset = 0, Multiple = A, Square = A * A;
  if (!isSmallerThan(X, 0.5)) {
    Offset = Pi<T> / 2;
    Square = fma(A, -0.5, 0.5);
    Multiple = -roughRoot(fma(A, -2, 2));
  }
  return copysign(plusArcsine(Offset, Multiple, Square), X);
}

template <typename T> T acos(T X) {
  T Offset = Pi<T> / 2, Multiple = -X, Square = X * X;
  if (!isSmallerThan(X, 0.5)) {
    Offset = hasSignBit(X) ? Pi<T> : 0;
    Square = fma(abs(X), -0.5, 0.5);
    Multiple = copysign(roughRoot(fma(abs(X), -2, 2)), X);
  }
  return plusArcsine(Offset, Multiple, Square);
}

/// atan(R), or atan(1 / R) if `IsSteep`, for R from 0 to 1.
template <typename T> T arctangent(T R, bool IsSteep) {
  const T Z = R * R, Shallow = fma(R * Z, polynomial(Z, Coefficients<T>::Arctangent), R);
  return IsSteep ? Pi<T> / 2 - Shallow : Shallow;
}

template <typename T> T atan(T X) {
  const bool IsSteep = !isSmallerThan(X, 1);
  // Refining the reciprocal of infinity would make a NaN.
  const T Finite = target::IsGpu && !IsFloat<T> ? atMost(abs(X), 0x1p64) : abs(X);
  return copysign(arctangent(IsSteep ? reciprocal(Finite) : abs(X), IsSteep), X);
}

template <typename T> T atan2(T Y, T X) {
  const bool IsSteep = abs(Y) > abs(X);
  T Small = abs(IsSteep ? X : Y), Large = abs(IsSteep ? Y : X);
  constexpr T Limit = twoTo<T>(Bias<T> - 16);
  if (isSmallerThan(Large, 1 / Limit) || !isSmallerThan(Large, Limit)) [[unlikely]] {
    const bool IsInfinite = Large == Infinity<T>;
    const T Scale = IsInfinite ? 0 : Large < 1 ? 0x1p64 : 0x1p-16;
    Small = Small == Infinity<T> ? 1 : Small * Scale;
    Large = IsInfinite || Large == 0 ? 1 : Large * Scale;
  }
  const T Acute = arctangent(roughQuotient(Small, Large), IsSteep);
  return copysign(hasSignBit(X) ? Pi<T> - Acute : Acute, Y);
}

} // namespace falx::maths
