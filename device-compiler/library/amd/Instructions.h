// The instructions of an AMD GPU that the maths functions are built on.
#pragma once

namespace falx::maths::target {

constexpr bool IsGpu = true, HasLdexp = true, HasAccurateLogarithm = true;

// Within 1 ulp. They take a subnormal number for zero.
inline float reciprocal(float X) { return __builtin_amdgcn_rcpf(X); }
inline float inverseRoot(float X) { return __builtin_amdgcn_rsqf(X); }
inline float root(float X) { return __builtin_amdgcn_sqrtf(X); }
inline float exp2(float X) { return __builtin_amdgcn_exp2f(X); }
inline float log2(float X) { return __builtin_amdgcn_logf(X); }

// Right to 23 bits.
inline double reciprocal(double X) { return __builtin_amdgcn_rcp(X); }
inline double inverseRoot(double X) { return __builtin_amdgcn_rsq(X); }

} // namespace falx::maths::target
