// Recognises and makes calls of the builtins that outlive makeBody.
#pragma once

#include "device-compiler/cpu/common/Builder.h"
#include "device-compiler/cpu/common/Gang.h"

namespace falx::compiler::cpu {

/// For a call of __falx_NAME this is NAME, and otherwise empty.
llvm::StringRef builtinName(const llvm::Value &V);

/// The calls of builtins in F.
llvm::SmallVector<llvm::CallInst *> builtinCalls(llvm::Function &F);

/// An argument that the builtin's contract makes constant.
template <typename Enum> Enum constantArgument(const llvm::CallInst &Call, unsigned Index) {
  return Enum(llvm::cast<llvm::ConstantInt>(Call.getArgOperand(Index))->getZExtValue());
}

/// The team that must make this call together, if any.
std::optional<Team> teamOf(const llvm::Value &V);

void replaceCall(llvm::CallInst &Call, llvm::Value *Result);

/// Marks an access to memory in which every lane, active or not, has an element beside the others'
/// that no other thread uses. If the address is consecutive it then needs no mask.
void markLanesOwn(llvm::Instruction &Access);
bool isLanesOwn(const llvm::Instruction &Access);

void callBarrier(Builder &B, Team Scope);

} // namespace falx::compiler::cpu
