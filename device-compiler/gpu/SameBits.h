// Makes a kernel's floating-point results independent of what the optimiser knows.
//
// A specialised kernel must give the same bits as the general one. IEEE operations do so whether
// they are folded or run. The others are dealt with here, in both builds.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler::gpu {

/// Before optimising. Regroups and fuses what may be, and hides the operands of the GPU's
/// approximate instructions, which LLVM would fold with the host's exact functions.
void fixArithmetic(llvm::Function &Entry);

/// After optimising. Shows the operands again, unless they have become constants. If the driver
/// optimises the code once more, as it does PTX, those are hidden from it too.
void revealOperands(llvm::Function &Entry, bool DriverOptimizes);

} // namespace falx::compiler::gpu
