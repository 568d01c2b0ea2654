#pragma once

namespace falx::device {

/// Horner's rule. The coefficients run from the highest power down.
template <typename... Floats> float polynomial(float X, float Sum, Floats... Lower) {
  ((Sum = __builtin_fmaf(Sum, X, Lower)), ...);
  return Sum;
}

} // namespace falx::device
