// NVIDIA's builtins for tensor cores, such as __hmma_m16n16k16_ld_a.
//
// A builtin keeps fragments in arrays and takes the layout as a number. LLVM has an intrinsic for
// each layout, which keeps fragments in registers.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
} // namespace llvm

namespace falx::plugin {

bool isMatrixBuiltin(llvm::StringRef Name);

/// Gives it a body that chooses the intrinsic, and traps on a layout that its shape lacks.
void defineMatrixBuiltin(llvm::Function &Builtin);

} // namespace falx::plugin
