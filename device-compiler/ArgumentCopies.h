// Removes the private copies that Clang makes of a kernel's argument.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

/// Makes a flattened entry read its argument in place wherever a copy is never written and its
/// address is never seen. SROA cannot remove a copy that holds an array with a variable index, and
/// every work-item would copy all of it.
void forwardArgumentCopies(llvm::Function &Entry);

} // namespace falx::compiler
