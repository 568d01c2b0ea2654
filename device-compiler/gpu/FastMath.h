// Makes the choices that -ffast-math and -ffp-contract=fast allow, before anything of a launch is
// known.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler::gpu {

/// Regroups and fuses the operations that allow it, and then withdraws those permissions.
void useUpFastMath(llvm::Function &Entry);

} // namespace falx::compiler::gpu
