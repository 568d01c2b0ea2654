// The device library's bitcode, built from the folders beside this file.
#pragma once

#include <string_view>

namespace falx::compiler::library {

/// What every target shares: complex arithmetic, memory and string functions, assertions.
extern const std::string_view Common;
/// The maths functions that are quicker inlined into a gang than called in libmvec.
extern const std::string_view Cpu;
/// Each GPU's builtins, and the maths functions that do not come from libclc.
extern const std::string_view Amd, Nvidia;
/// libclc's scalar maths functions, under their OpenCL names.
extern const std::string_view Libclc;

} // namespace falx::compiler::library
