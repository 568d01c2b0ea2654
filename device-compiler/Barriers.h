// Keeps alias analysis from moving an access to memory across a barrier.
//
// Alias analysis reasons about one work-item, but at a barrier the others' accesses take effect.
#pragma once

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace falx::compiler {

/// Whether work-items must reach `I` together, as they do a barrier or a shuffle.
bool isConvergent(const llvm::Instruction &I);

/// When LLVM inlines a function with a `restrict` parameter, it notes that the function's barriers
/// and fences do not touch that memory. This removes those notes.
void makeBarriersOpaque(llvm::Function &F);

} // namespace falx::compiler
