// Specialization constants in flattened kernel IR.
#pragma once

#include "device-compiler/TargetCompiler.h"

namespace falx::compiler {

/// The names of the constants that `M` reads, sorted.
llvm::Expected<std::vector<std::string>> findConstants(llvm::Module &M);

/// Replaces each read with the value in `Values`, or else the default. Returns whether there was
/// any read.
llvm::Expected<bool> foldConstants(Unit &Work, llvm::ArrayRef<format::JitConstant> Values);

} // namespace falx::compiler
