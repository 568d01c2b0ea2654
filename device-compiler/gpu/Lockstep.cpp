// Keeps working the tree reductions and scans that count on a sub-group's running in lockstep.
//
// Code ported from CUDA exchanges values through local memory with no barrier, and often loses its
// `volatile` on the way. That is a data race, but it works while the loop's length is unknown. Once
// specialisation has unrolled the loop, LLVM or the driver may read a value before it is stored.
#include "device-compiler/Barriers.h"
#include "device-compiler/Pointers.h"
#include "device-compiler/Retarget.h"
#include "device-compiler/gpu/Lowering.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace falx::compiler::gpu {

/// Whether the loop multiplies or divides a counter on each turn, as a walk over a tree does.
static bool hasGeometricCounter(const Loop &L) {
  return any_of(L.getHeader()->phis(), [](const PHINode &Counter) {
    return any_of(Counter.incoming_values(), [&](const Value *Next) {
      const auto *Step = dyn_cast<BinaryOperator>(Next);
      return Step && Step->getOperand(0) == &Counter && isa<ConstantInt>(Step->getOperand(1)) &&
             (Step->isShift() ||
              is_contained({Instruction::Mul, Instruction::SDiv, Instruction::UDiv},
                           Step->getOpcode()));
    });
  });
}

static bool synchronisesEveryTurn(const Loop &L, const DominatorTree &Dominators) {
  const BasicBlock *Latch = L.getLoopLatch();
  return Latch && any_of(L.blocks(), [&](const BasicBlock *Block) {
           return Dominators.dominates(Block, Latch) && any_of(*Block, isConvergent);
         });
}

static bool accessesLocalMemory(const Instruction &I) {
  const Value *Address = getLoadStorePointerOperand(&I);
  return Address && all_of(objectsBehind(Address), [](const Value *Object) {
           return Object->getType()->getPointerAddressSpace() == LocalSpace;
         });
}

static void makeTreeWalksVolatile(Function &Entry) {
  const DominatorTree Dominators(Entry);
  const LoopInfo Loops(Dominators);
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    if (!hasGeometricCounter(*L) || synchronisesEveryTurn(*L, Dominators))
      continue;
    SmallVector<Instruction *> Accesses;
    for (BasicBlock *Block : L->blocks())
      append_range(Accesses, make_pointer_range(make_filter_range(*Block, accessesLocalMemory)));
    if (none_of(Accesses, IsaPred<StoreInst>))
      continue;
    for (Instruction *Access : Accesses)
      if (auto *Load = dyn_cast<LoadInst>(Access))
        Load->setVolatile(true);
      else
        cast<StoreInst>(Access)->setVolatile(true);
  }
}

/// LLVM finds the address space of any other access, but on AMD leaves a volatile one generic.
static void addressVolatileAccessesAsLocal(Function &Entry) {
  for (Instruction &I : instructions(Entry)) {
    if (!I.isVolatile() || !accessesLocalMemory(I))
      continue;
    Use &Address = I.getOperandUse(isa<LoadInst>(I) ? LoadInst::getPointerOperandIndex()
                                                    : StoreInst::getPointerOperandIndex());
    IRBuilder<> Builder(&I);
    Address = Builder.CreateAddrSpaceCast(Address, Builder.getPtrTy(LocalSpace));
  }
}

void keepLockstepExchanges(Function &Entry) {
  makeTreeWalksVolatile(Entry);
  addressVolatileAccessesAsLocal(Entry);
}

} // namespace falx::compiler::gpu
