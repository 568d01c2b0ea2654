// The builtins with which the headers tell the checked mode about pointers and work-items.
#pragma once

#include "device-compiler/Builtins.h"

#include "llvm/IR/Instructions.h"

namespace falx::compiler {

inline constexpr Builtin Marks[] = {Builtin::MarkElement, Builtin::MarkArray, Builtin::MarkItem};

/// Removes every call of `Mark`. A mark on a pointer gives way to that pointer.
inline void dropMarks(llvm::Module &M, Builtin Mark) {
  for (llvm::CallInst *Call : callsOf(M, Mark)) {
    if (!Call->use_empty())
      Call->replaceAllUsesWith(Call->getArgOperand(0));
    Call->eraseFromParent();
  }
}

} // namespace falx::compiler
