// Tangles: the lanes of a sub-group that have come the same way through a kernel.
#pragma once

#include "device-compiler/TargetCompiler.h"

namespace falx::compiler {

/// Replaces each call of __falx_tangle in the flattened kernels with votes.
llvm::Error trackTangles(Unit &Work);

} // namespace falx::compiler
