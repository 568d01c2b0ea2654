// work_group_static variables, which each kernel keeps in its local memory.
#pragma once

#include "device-compiler/TargetCompiler.h"

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace falx::compiler {

/// Before makeKernelIr: makes each such variable, even an automatic one, a declaration that kernel
/// IR keeps. `FileSuffix` sets apart the names of those that other files cannot see.
[[gnu::visibility("default")]] void declareWorkGroupStatics(llvm::Module &M,
                                                            llvm::StringRef FileSuffix);

bool isWorkGroupStatic(const llvm::GlobalValue &Symbol);

/// Gives the variables that each flattened kernel uses their places in its local memory.
llvm::Error placeWorkGroupStatics(Unit &Work);

} // namespace falx::compiler
