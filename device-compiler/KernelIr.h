// Reads back what makeKernelIr stored in a module.
#pragma once

#include "device-compiler/Compiler.h"

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

KernelTraits readTraits(const llvm::Function &Entry);
/// The line of the kernel's function object, or zero if the IR is too old to say.
unsigned readLine(const llvm::Function &Entry);
Options readOptions(const llvm::Module &M);

/// Inlines everything into the entries, keeping what a debugger needs if `Choices` ask for it.
void flattenFor(llvm::Module &M, const Options &Choices);

} // namespace falx::compiler
