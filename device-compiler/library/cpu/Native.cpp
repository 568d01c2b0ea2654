// The native functions, for which a CPU has few instructions.
#include "device-compiler/library/maths/Circular.h"
#include "device-compiler/library/maths/Exponential.h"
#include "device-compiler/library/maths/Logarithm.h"

#include <sycl/detail/device_builtins.hpp>

using namespace falx::maths;
using namespace sycl::detail;

extern "C" float __falx_native_f32(native_function Function, float X) noexcept {
  switch (Function) {
  case native_function::sin:
    return sincos(reduceModest(X)).Sine;
  case native_function::cos:
    return sincos(reduceModest(X)).Cosine;
  case native_function::exp2:
    return exp2(X);
  case native_function::log2:
    return log2(X);
  case native_function::recip:
    return 1 / X;
  case native_function::sqrt:
    return root(X);
  case native_function::rsqrt:
    return __falx_rsqrt_f32(X);
  }
}
