// The source lines of the calls that a target may refuse.
//
// Kernel IR has no debug information unless the user asks for it, so each such call carries its
// own line as metadata.
#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Instruction;
class Module;
} // namespace llvm

namespace falx::compiler {

/// Copies the lines of those calls from the debug information, and then removes that unless the
/// user asked for it.
void recordPlaces(llvm::Module &M);

/// "file.cpp:12:5", or nothing.
llvm::StringRef placeOf(const llvm::Instruction &I);

/// A CompileError at the line of `Culprit`, or else of its kernel.
llvm::Error failureAt(const llvm::Instruction &Culprit, const llvm::Twine &Message);

} // namespace falx::compiler
