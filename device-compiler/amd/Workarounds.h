// Steers optimised IR round faults of LLVM's AMD code generator.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler::amd {

/// Runs last before code generation, since the optimiser would undo it.
void avoidCodeGeneratorFaults(llvm::Function &Entry);

} // namespace falx::compiler::amd
