// Turns calls of NVIDIA's builtins into the instructions and intrinsics that they stand for.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace falx::plugin {

bool canLowerNvidiaBuiltin(llvm::StringRef Name);

void lowerNvidiaBuiltins(llvm::Module &Code);

} // namespace falx::plugin
