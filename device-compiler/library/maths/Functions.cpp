// The maths functions under the names that kernel IR calls them by, which are mostly C's.
#include "device-compiler/library/maths/Circular.h"
#include "device-compiler/library/maths/Define.h"
#include "device-compiler/library/maths/ErrorFunction.h"
#include "device-compiler/library/maths/Gamma.h"
#include "device-compiler/library/maths/Hyperbolic.h"
#include "device-compiler/library/maths/InverseCircular.h"
#include "device-compiler/library/maths/Power.h"
#include "device-compiler/library/maths/Remainder.h"

using namespace falx::maths;

#define UNARY(Name) FALX_DEFINE(Name, (T X), Name(X))
#define BINARY(Name) FALX_DEFINE(Name, (T X, T Y), Name(X, Y))

namespace {

/// One call gives both, so that a kernel which wants both reduces the angle once.
template <typename T> auto asVector(SineAndCosine<T> Both) {
  using Pair = T __attribute__((ext_vector_type(2)));
  return Pair{Both.Sine, Both.Cosine};
}

template <typename T> T remainder(T X, T Y) {
  int Unused;
  return remquo<1>(X, Y, Unused);
}

template <typename T> void store(SineAndCosine<T> Both, T *Sine, T *Cosine) {
  *Sine = Both.Sine;
  *Cosine = Both.Cosine;
}

template <typename T> T lgammaWithSign(T X, int &Sign) {
  // gamma is negative at -0, and between each odd negative number and the even one above it.
  const T Floor = __builtin_elementwise_floor(X);
  Sign = hasSignBit(X) && (X == 0 || (Floor < X && rint(Floor / 2) != Floor / 2)) ? -1 : 1;
  return lgamma(X);
}

} // namespace

// clang-format off
UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1)
UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p)
BINARY(pow) UNARY(cbrt) BINARY(hypot)
UNARY(asin) UNARY(acos) UNARY(atan) BINARY(atan2)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(erf) UNARY(erfc) UNARY(lgamma) UNARY(tgamma)
BINARY(fmod) BINARY(remainder)
    // clang-format on

    FALX_DEFINE(remquo, (T X, T Y, int *Quotient), remquo<3>(X, Y, *Quotient))
        FALX_DEFINE_FOR(float, "lgammaf_r", lgamma_r, (T X, int *Sign), lgammaWithSign(X, *Sign))
            FALX_DEFINE_FOR(double, "lgamma_r", lgamma_r, (T X, int *Sign),
                            lgammaWithSign(X, *Sign))

                FALX_DEFINE(sincos, (T X, T *Sine, T *Cosine),
                            store(sincos(reduce(X)), Sine, Cosine))
                    FALX_DEFINE(tan, (T X), tan(reduce(X)))
                        FALX_DEFINE(__falx_sincos, (T X), asVector(sincos(reduce(X))))
    // Every half is a modest angle.
    FALX_DEFINE_FOR(float, "__falx_sincos_of_half", half, (T X), asVector(sincos(reduceModest(X))))

    // Those of sycl/detail/libm.hpp.
    FALX_DEFINE(__falx_sinpi, (T X), sinpi(X)) FALX_DEFINE(__falx_cospi, (T X), cospi(X))
        FALX_DEFINE(__falx_tanpi, (T X), tanpi(X)) FALX_DEFINE(__falx_cbrt, (T X), cbrt(X))
