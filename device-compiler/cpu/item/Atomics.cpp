// Fits atomics to the CPU.
//
// One thread runs a whole work-group, so atomics on local memory need no locked instruction, and a
// fence within the group needs no instruction at all. Both are first given the scope of a single
// thread, which keeps the lanes of vector code from updating one address at once. When the vector
// code has been made, they become plain loads and stores.
#include "device-compiler/Pointers.h"
#include "device-compiler/cpu/Steps.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace falx::compiler::cpu {

void mapScopes(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (!I.isAtomic())
      continue;
    const StringRef Scope = F.getContext().getSyncScopeName(*getAtomicSyncScopeID(&I)).value_or("");
    const bool WithinGroup = Scope.starts_with("singlethread") || Scope.starts_with("wavefront") ||
                             Scope.starts_with("workgroup");
    // GPUs forgive too narrow a scope on global memory, and programs have come to rely on it.
    setAtomicSyncScopeID(&I, WithinGroup && isa<FenceInst>(I) ? SyncScope::SingleThread
                                                              : SyncScope::System);
  }
}

void narrowLocalAtomics(Function &Body) {
  for (Instruction &I : instructions(Body)) {
    if (!I.isAtomic() || isa<FenceInst>(I))
      continue;
    const auto Objects = objectsBehind(I.getOperand(isa<StoreInst>(I)));
    if (Objects.size() == 1 && Objects[0] == Body.getArg(param::LocalMemory))
      setAtomicSyncScopeID(&I, SyncScope::SingleThread);
  }
}

void lowerLocalAtomics(Function &Body) {
  for (Instruction &I : make_early_inc_range(instructions(Body))) {
    if (getAtomicSyncScopeID(&I) != SyncScope::SingleThread)
      continue;
    if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
      lowerAtomicRMWInst(Update);
    else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
      lowerAtomicCmpXchgInst(Exchange);
    else if (auto *Load = dyn_cast<LoadInst>(&I))
      Load->setAtomic(AtomicOrdering::NotAtomic);
    else if (auto *Store = dyn_cast<StoreInst>(&I))
      Store->setAtomic(AtomicOrdering::NotAtomic);
    else
      I.eraseFromParent();
  }
}

} // namespace falx::compiler::cpu
