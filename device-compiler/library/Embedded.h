// The device library's bitcode, built from the folders beside this file.
#pragma once

#include <string_view>

namespace falx::compiler::library {

/// What every target shares: complex arithmetic, memory and string functions, assertions.
extern const std::string_view Common;

} // namespace falx::compiler::library
