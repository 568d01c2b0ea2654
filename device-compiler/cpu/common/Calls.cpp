#include "device-compiler/cpu/common/Calls.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace falx::compiler::cpu {

SmallVector<CallInst *> builtinCalls(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (calledBuiltin(I) != Builtin::None)
      Calls.push_back(cast<CallInst>(&I));
  return Calls;
}

std::optional<Team> teamOf(const Value &V) {
  const Builtin Which = calledBuiltin(V);
  if (Which == Builtin::None || factsOf(Which).CalledBy == Callers::AnyItem)
    return std::nullopt;
  return factsOf(Which).CalledBy == Callers::WholeTeam
             ? constantArgument<Team>(cast<CallInst>(V), 0)
             : Team::SubGroup;
}

void replaceCall(CallInst &Call, Value *Result) {
  if (Result)
    Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

AtomicOrdering orderingOf(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return Load->getOrdering();
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getOrdering();
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getOrdering();
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return Exchange->getMergedOrdering();
  return isa<FenceInst>(I) ? cast<FenceInst>(I).getOrdering() : AtomicOrdering::NotAtomic;
}

static constexpr StringLiteral LanesOwn = "falx.lanes-own";

void markLanesOwn(Instruction &Access) {
  Access.setMetadata(LanesOwn, MDNode::get(Access.getContext(), {}));
}

bool isLanesOwn(const Instruction &Access) { return Access.hasMetadata(LanesOwn); }

static constexpr StringLiteral AllLanesName = "falx.all_lanes";

Value *callAllLanes(Builder &B, Value *Condition) {
  Module &M = *B.GetInsertBlock()->getModule();
  auto *Vote =
      cast<Function>(M.getOrInsertFunction(AllLanesName, B.getInt1Ty(), B.getInt1Ty()).getCallee());
  Vote->setDoesNotAccessMemory();
  Vote->setDoesNotThrow();
  Vote->setWillReturn();
  return B.CreateCall(Vote, Condition);
}

bool isAllLanes(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  return Call && Call->getCalledOperand()->getName() == AllLanesName;
}

void callBarrier(Builder &B, Team Scope) {
  Function &Barrier = declareBuiltin(*B.GetInsertBlock()->getModule(), Builtin::Barrier);
  // This keeps LLVM from copying a barrier into each side of a branch. LLVM would drop the
  // attribute from a call, unless the function had it too.
  Barrier.setConvergent();
  B.CreateCall(&Barrier, B.getInt32(unsigned(Scope)));
}

} // namespace falx::compiler::cpu
