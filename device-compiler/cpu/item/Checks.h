// The compiler's half of --falx-check.
#pragma once

#include "device-compiler/TargetCompiler.h"

namespace falx::compiler::cpu {

/// Makes each kernel call format::Checker. The module is retargeted, and still has its builtins.
void addChecks(Unit &Work);

} // namespace falx::compiler::cpu
