#include "device-compiler/cpu/common/Calls.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace falx::compiler::cpu {

StringRef builtinName(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  if (!Call || !Call->getCalledFunction())
    return {};
  StringRef Name = Call->getCalledFunction()->getName();
  return Call->getCalledFunction()->isDeclaration() && Name.consume_front("__falx_") ? Name : "";
}

SmallVector<CallInst *> builtinCalls(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (!builtinName(I).empty())
      Calls.push_back(cast<CallInst>(&I));
  return Calls;
}

std::optional<Team> teamOf(const Value &V) {
  const StringRef Name = builtinName(V);
  if (Name == "shuffle" || Name == "ballot")
    return Team::SubGroup;
  if (Name == "barrier" || Name == "broadcast" || Name.starts_with("collective_"))
    return constantArgument<Team>(cast<CallInst>(V), 0);
  return std::nullopt;
}

void replaceCall(CallInst &Call, Value *Result) {
  if (Result)
    Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

static constexpr StringLiteral LanesOwn = "falx.lanes-own";

void markLanesOwn(Instruction &Access) {
  Access.setMetadata(LanesOwn, MDNode::get(Access.getContext(), {}));
}

bool isLanesOwn(const Instruction &Access) { return Access.hasMetadata(LanesOwn); }

void callBarrier(Builder &B, Team Scope) {
  Module &M = *B.GetInsertBlock()->getModule();
  FunctionCallee Barrier = M.getOrInsertFunction("__falx_barrier", B.getVoidTy(), B.getInt32Ty());
  // This keeps LLVM from copying a barrier into each side of a branch. On a call alone, it would
  // be dropped.
  cast<Function>(Barrier.getCallee())->setConvergent();
  B.CreateCall(Barrier, B.getInt32(unsigned(Scope)));
}

} // namespace falx::compiler::cpu
