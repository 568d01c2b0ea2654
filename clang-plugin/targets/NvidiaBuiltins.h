// NVIDIA's builtins, such as __nvvm_shfl_sync_down_f32, in a pass that has AMD's triple.
//
// Clang generates code only for the builtins of its own triple. So these are declared as ordinary
// functions, from Clang's table of them, and NvidiaCalls.h lowers their calls in the IR.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace clang {
class ASTContext;
class TargetOptions;
} // namespace clang

namespace falx::plugin {

/// Sets the options from which Clang makes its description of the GPU `Arch`, such as "sm_90".
void describeNvidiaGpu(clang::TargetOptions &Out, llvm::StringRef Arch);

/// Declares those that `Arch` has and lowerNvidiaBuiltins knows.
void declareNvidiaBuiltins(clang::ASTContext &Context, llvm::StringRef Arch);

} // namespace falx::plugin
