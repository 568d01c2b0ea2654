// What kernels call and glibc's libm lacks, for CPU code that does not use library/maths.
#include "device-compiler/library/maths/Define.h"

#include <sycl/detail/scalar_math.hpp>

// Outside the device pass, these are the host's formulas.
using namespace sycl::detail;

FALX_DEFINE(__falx_sinpi, (T X), scalar::sinpi(X))
FALX_DEFINE(__falx_cospi, (T X), scalar::cospi(X))
FALX_DEFINE(__falx_tanpi, (T X), scalar::tanpi(X))
FALX_DEFINE(__falx_cbrt, (T X), scalar::cbrt(X))
