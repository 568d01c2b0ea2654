// What the maths functions may assume of a CPU. It has fused multiply-add, and it divides and takes
// square roots quickly, so they use no approximate instruction. That also gives a work-item the
// same result in a gang as alone.
#pragma once

namespace falx::maths::target {

constexpr bool IsGpu = false, HasLdexp = false, HasAccurateLogarithm = false;

// Only named, in the formulas for GPUs.
template <typename T> T reciprocal(T) = delete;
template <typename T> T inverseRoot(T) = delete;
template <typename T> T root(T) = delete;
template <typename T> T exp2(T) = delete;
template <typename T> T log2(T) = delete;

} // namespace falx::maths::target
