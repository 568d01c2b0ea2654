// The device library's bitcode, built from the folders beside this file.
#pragma once

#include <string_view>

namespace falx::compiler::library {

/// What every target shares: complex arithmetic, memory and string functions, assertions.
extern const std::string_view Common;
/// The maths functions, for a CPU with fused multiply-add.
extern const std::string_view Cpu;
/// The few maths functions that other CPU code cannot take from glibc.
extern const std::string_view Libm;
/// Each GPU's builtins and maths functions.
extern const std::string_view Amd, Nvidia;

} // namespace falx::compiler::library
