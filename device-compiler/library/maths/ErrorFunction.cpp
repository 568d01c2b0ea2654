// erff without branches. libclc's has five ranges, with divisions, which a wave runs one after
// another, and libmvec's computes in double. The polynomials are minimax fits for the relative
// error of the result.
#include "device-compiler/library/maths/Polynomial.h"

#include <sycl/detail/device_builtins.hpp>

using namespace falx::device;
using namespace sycl::detail;

extern "C" float erff(float X) {
  // erf(x) / x - 1 in x^2, up to 1.
  const float Near = polynomial(X * X, 7.8537887e-05f, -0.000801017391f, 0.00518832589f,
                                -0.026853811f, 0.112835854f, -0.37612626f, 0.128379166f);
  // log2(1 - erf(x)) / x, from 1 to 4, where erf has rounded to 1.
  const float Size = __builtin_fminf(__builtin_fabsf(X), 4);
  const float Far = polynomial(Size, 0.000303895329f, -0.00459780451f, 0.0328912698f, -0.151650608f,
                               -0.917310834f, -1.62805259f);
  const float Rest = __falx_native_f32(native_function::exp2, Size * Far);
  const float Small = __builtin_fmaf(X, Near, X), Large = __builtin_copysignf(1 - Rest, X);
  return __builtin_fabsf(X) >= 1 ? Large : Small;
}
