// Float exponentials and logarithms, which LLVM provides for AMD but not for NVIDIA. libclc's use
// tables and divisions, and take three times as long. docs/using/gpu.md has the measurements.
#include "device-compiler/library/maths/Polynomial.h"

#include <sycl/detail/device_builtins.hpp>

using namespace falx::device;
using namespace sycl::detail;

namespace {

float fromBits(std::uint32_t Bits) { return __builtin_bit_cast(float, Bits); }
std::uint32_t toBits(float X) { return __builtin_bit_cast(std::uint32_t, X); }

/// 2 to the power of `X` times a constant, which is `High` plus the positive `Low`.
float powerOfTwo(float X, float High, float Low) {
  // Adding this rounds to an integer, and leaves it biased in the lowest bits.
  constexpr float Shifter = 0x1.8p23f + 127;
  const float Shifted = __builtin_fminf(
      __builtin_fmaxf(__builtin_fmaf(X, High, Shifter), Shifter - 126), Shifter + 127);
  const float Rest = __builtin_fmaf(X, Low, __builtin_fmaf(X, High, Shifter - Shifted));
  return __falx_native_f32(native_function::exp2, Rest) * fromBits(toBits(Shifted) << 23);
}

/// The logarithm to the base in which those of 2 and of e are as given.
float logarithm(float X, float OfTwo, float OfE) {
  const bool IsTiny = X < 0x1p-126f;
  const std::uint32_t Bits = toBits(IsTiny ? X * 0x1p23f : X);

  // X is (1 + F) * 2^Exponent, with F within 1/3 of zero.
  const std::uint32_t Scale = (Bits - toBits(2.f / 3)) & 0xff800000;
  const float Exponent =
      __builtin_fmaf(static_cast<std::int32_t>(Scale), 0x1p-23f, IsTiny ? -23 : 0);
  const float F = fromBits(Bits - Scale) - 1;

  // A minimax fit to (log(1 + F) - F) / F^2.
  const float Curve = polynomial(F, 0.140265003f, -0.153887361f, 0.139957815f, -0.164159283f,
                                 0.200111702f, -0.250078201f, 0.333331972f, -0.499999374f);
  const float Result = __builtin_fmaf(Exponent, OfTwo, __builtin_fmaf(Curve * F, F, F) * OfE);
  // The instruction is exact for zero, infinity, NaN and negative numbers.
  const float Special = __falx_native_f32(native_function::log2, fromBits(Bits));
  return __builtin_isfinite(Special) ? Result : Special;
}

} // namespace

extern "C" {

float expf(float X) { return powerOfTwo(X, 1.44269502f, 1.92596303e-8f); }
float exp10f(float X) { return powerOfTwo(X, 3.32192802f, 7.05953695e-8f); }

float logf(float X) { return logarithm(X, 0.693147182f, 1); }
float log2f(float X) { return logarithm(X, 1, 1.44269502f); }
// log10f is libclc's: this way it would be 3.6 ulp out, where 3 are allowed.

} // extern "C"
