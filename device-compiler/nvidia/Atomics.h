// Translates atomics from AMD's scopes to PTX's.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler::nvidia {

/// Runs after the optimiser, which has then found the address spaces that it can.
void lowerAtomics(llvm::Function &Entry);

} // namespace falx::compiler::nvidia
