// Memory of the runtime's whose address follows a kernel's argument: device_global variables, which
// all images share, and the root group's counter.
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

/// The same for format::UsesRootCounter. This comes after passDeviceGlobals.
void passRootCounter(Unit &Work);

} // namespace falx::compiler
