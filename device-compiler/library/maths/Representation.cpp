// The functions of C's maths library that take a number apart or put one together, and need no
// approximation.
#include "device-compiler/library/maths/Define.h"
#include "device-compiler/library/maths/Logarithm.h"

using namespace falx::maths;

namespace {

template <typename T> T logb(T X) {
  const auto [Mantissa, Exponent] = split(abs(X));
  return Mantissa < 1 ? Exponent - 1 : Exponent;
}

/// Zero and NaN give the least int, as in glibc.
template <typename T> int ilogb(T X) {
  const T Exponent = logb(X);
  return __builtin_isfinite(Exponent) ? int(Exponent)
         : Exponent > 0               ? __INT_MAX__
                                      : -__INT_MAX__ - 1;
}

template <typename T> T frexp(T X, int &Exponent) {
  const auto [Mantissa, Nearest] = split(abs(X));
  const bool IsOrdinary = __builtin_isfinite(Nearest);
  Exponent = IsOrdinary ? int(Nearest) + (Mantissa >= 1) : 0;
  return IsOrdinary ? copysign(Mantissa >= 1 ? Mantissa / 2 : Mantissa, X) : X;
}

template <typename T> T modf(T X, T &Integer) {
  Integer = __builtin_elementwise_trunc(X);
  return copysign(X == Integer ? 0 : X - Integer, X);
}

template <typename T> T nextafter(T From, T Toward) {
  if (__builtin_isunordered(From, Toward))
    return From + Toward;
  if (From == Toward)
    return Toward;
  if (From == 0)
    return copysign(fromBits<T>(1), Toward);
  return fromBits<T>(toBits(From) + ((From < Toward) == (From > 0) ? 1 : -1));
}

int saturate(long Exponent) {
  return __builtin_elementwise_max(__builtin_elementwise_min(Exponent, 100'000L), -100'000L);
}

template <typename T> T integerPower(T Base, int Exponent) {
  T Result = 1;
  for (unsigned Left = Exponent < 0 ? 0u - Exponent : Exponent; Left; Left /= 2, Base *= Base)
    if (Left % 2)
      Result *= Base;
  return Exponent < 0 ? 1 / Result : Result;
}

} // namespace

FALX_DEFINE(logb, (T X), logb(X))
FALX_DEFINE(ilogb, (T X), ilogb(X))
FALX_DEFINE(frexp, (T X, int *Exponent), frexp(X, *Exponent))
FALX_DEFINE(modf, (T X, T *Integer), modf(X, *Integer))
FALX_DEFINE(nextafter, (T X, T Y), nextafter(X, Y))
FALX_DEFINE(fdim, (T X, T Y), X <= Y ? 0 : X - Y)

FALX_DEFINE(lrint, (T X), long(rint(X)))
FALX_DEFINE(llrint, (T X), long(rint(X)))
FALX_DEFINE(lround, (T X), long(__builtin_elementwise_round(X)))
FALX_DEFINE(llround, (T X), long(__builtin_elementwise_round(X)))

FALX_DEFINE(scalbn, (T X, int Exponent), __builtin_elementwise_ldexp(X, Exponent))
FALX_DEFINE(scalbln, (T X, long Exponent), __builtin_elementwise_ldexp(X, saturate(Exponent)))

// What llvm.powi becomes.
FALX_DEFINE(__falx_powi, (T X, int Exponent), integerPower(X, Exponent))
