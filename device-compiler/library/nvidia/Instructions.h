// The instructions of an NVIDIA GPU that the maths functions are built on. The library is built as
// kernel IR, where Clang has no builtins for PTX.
#pragma once

namespace falx::maths::target {

constexpr bool IsGpu = true, HasLdexp = false, HasAccurateLogarithm = false;

// Within 2 ulp, but for log2 near 1, which is within 2^-22. They take a subnormal number for zero.
[[gnu::const]] float reciprocal(float) __asm("llvm.nvvm.rcp.approx.ftz.f");
[[gnu::const]] float inverseRoot(float) __asm("llvm.nvvm.rsqrt.approx.ftz.f");
[[gnu::const]] float root(float) __asm("llvm.nvvm.sqrt.approx.ftz.f");
[[gnu::const]] float exp2(float) __asm("llvm.nvvm.ex2.approx.ftz.f32");
[[gnu::const]] float log2(float) __asm("llvm.nvvm.lg2.approx.ftz.f");

// These read and write only the upper half of a double, which has 20 bits of its fraction.
[[gnu::const]] double reciprocal(double) __asm("llvm.nvvm.rcp.approx.ftz.d");
[[gnu::const]] double inverseRoot(double) __asm("llvm.nvvm.rsqrt.approx.ftz.d");

} // namespace falx::maths::target
