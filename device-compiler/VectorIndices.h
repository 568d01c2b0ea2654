// Keeps variable indices into vectors within bounds.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

/// Makes each index valid even where it is poison. The optimiser would undo this, so `emit` does it
/// just before it generates code.
void boundVectorIndices(llvm::Function &F);

} // namespace falx::compiler
