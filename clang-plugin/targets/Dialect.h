// What a device pass takes its target to be.
//
// Every pass makes kernel IR, so it has AMD's triple, address spaces and calling convention, and
// the host's types. Only its dialect varies: the macros, builtins and inline assembly on offer.
#pragma once

#include "device-compiler/Compiler.h"

#include <optional>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace falx::plugin {

/// Gives `Device` its target, in the dialect of `Gpu` or else in the portable one. Returns false
/// after reporting an error.
bool createTarget(clang::CompilerInstance &Device, const std::optional<compiler::Target> &Gpu);

/// Once `Device` has begun its file, adds and removes builtins as the dialect requires.
void adjustBuiltins(clang::CompilerInstance &Device, const std::optional<compiler::Target> &Gpu);

} // namespace falx::plugin
