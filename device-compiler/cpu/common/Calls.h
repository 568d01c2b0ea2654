// What the steps ask about calls of builtins and about accesses to memory.
#pragma once

#include "device-compiler/Builtins.h"
#include "device-compiler/cpu/common/Builder.h"
#include "device-compiler/cpu/common/Gang.h"

namespace falx::compiler::cpu {

/// The calls of builtins in F.
llvm::SmallVector<llvm::CallInst *> builtinCalls(llvm::Function &F);

/// An argument that the builtin's contract makes constant.
template <typename Enum> Enum constantArgument(const llvm::CallInst &Call, unsigned Index) {
  return Enum(llvm::cast<llvm::ConstantInt>(Call.getArgOperand(Index))->getZExtValue());
}

/// The team that must make this call together, if any.
std::optional<Team> teamOf(const llvm::Value &V);

/// Result is null for a call that has none.
void replaceCall(llvm::CallInst &Call, llvm::Value *Result);

/// NotAtomic for all but atomics and fences.
llvm::AtomicOrdering orderingOf(const llvm::Instruction &I);

/// Marks an access to an array that has an element for every lane, active or not, and that no other
/// thread uses. A vector access to all those elements is safe without a mask.
void markLanesOwn(llvm::Instruction &Access);
bool isLanesOwn(const llvm::Instruction &Access);

/// Gives false unless Condition holds in every active lane, so that a branch on it never parts a
/// gang. Scalar code takes it for Condition itself.
llvm::Value *callAllLanes(Builder &B, llvm::Value *Condition);
bool isAllLanes(const llvm::Value &V);

void callBarrier(Builder &B, Team Scope);

} // namespace falx::compiler::cpu
