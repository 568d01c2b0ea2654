// The builtins with which the headers tell the checked mode about pointers and work-items.
#pragma once

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace falx::compiler {

inline constexpr llvm::StringLiteral ElementMark = "__falx_mark_element";
inline constexpr llvm::StringLiteral ArrayMark = "__falx_mark_array";
inline constexpr llvm::StringLiteral ItemMark = "__falx_mark_item";

/// A mark on a pointer returns that pointer.
inline void dropMarks(llvm::Module &M, llvm::StringRef Name) {
  llvm::Function *Mark = M.getFunction(Name);
  if (!Mark)
    return;
  for (llvm::User *Call : llvm::make_early_inc_range(Mark->users())) {
    if (!Call->use_empty())
      Call->replaceAllUsesWith(Call->getOperand(0));
    llvm::cast<llvm::Instruction>(Call)->eraseFromParent();
  }
}

} // namespace falx::compiler
