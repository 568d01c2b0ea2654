// device_global variables. Their memory is the runtime's, so that all images share it.
#pragma once

#include "device-compiler/TargetCompiler.h"

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace falx::compiler {

bool isDeviceGlobal(const llvm::GlobalValue &Symbol);

/// Appends to each flattened kernel's argument the addresses of the variables that it uses, as
/// format::key::Globals describes, and makes it read them from there.
llvm::Error passDeviceGlobals(Unit &Work);

} // namespace falx::compiler
