// Replaces the matrix builtins. docs/internals/matrices.md tells the whole story.
#pragma once

#include "device-compiler/TargetCompiler.h"
#include "device-compiler/matrix/Hardware.h"

namespace falx::compiler::matrix {

/// Leaves ordinary code, the device's intrinsics, and the builtins for a lane's id and a shuffle.
/// Sets the kernel's flags from format/Matrix.h.
llvm::Error lower(Kernel &K, const Hardware &Device);

} // namespace falx::compiler::matrix
