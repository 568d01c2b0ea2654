// What an image says about a kernel's use of joint_matrix. Each of these is a KernelFlag.
#pragma once

#include <cstdint>

namespace falx::format {

/// The kernel has matrices, so every sub-group of a launch must be whole.
inline constexpr std::uint32_t UsesMatrices = 0x100;
/// Some product uses the device's matrix instructions.
inline constexpr std::uint32_t MultipliesInHardware = 0x200;
/// Some product uses plain arithmetic.
inline constexpr std::uint32_t MultipliesInSoftware = 0x400;

} // namespace falx::format
