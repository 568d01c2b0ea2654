#include "device-compiler/gpu/EarlyLoads.h"

#include "device-compiler/Barriers.h"
#include "device-compiler/Retarget.h"
#include "device-compiler/gpu/Aliasing.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace falx::compiler::gpu {

static constexpr unsigned Late = EarlyLoads::MostDepth + 1;

/// Whether `I` depends on nothing but its operands and the kernel's parameters.
static bool isPure(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return isa<Argument>(getUnderlyingObject(Load->getPointerOperand()));
  return !I.mayReadOrWriteMemory() && !I.mayHaveSideEffects() && !isConvergent(I);
}

unsigned EarlyLoads::depthOf(const Value *Of) const {
  return isa<Instruction>(Of) ? Depths.lookup_or(Of, Late) : 0;
}

EarlyLoads::EarlyLoads(Function &Entry, unsigned MostBytes) {
  append_range(Blocks, ReversePostOrderTraversal(&Entry));
  // Those by whose end this thread, or through a barrier another, may have written global memory.
  SmallPtrSet<const BasicBlock *, 8> AfterWrites;
  for (BasicBlock *Block : Blocks) {
    unsigned BranchDepth = 0;
    for (const BasicBlock *Before : predecessors(Block)) {
      BranchDepth = std::max(BranchDepth, depthOf(Before->getTerminator()));
      if (AfterWrites.contains(Before))
        AfterWrites.insert(Block);
    }
    for (Instruction &I : *Block) {
      unsigned Depth = BranchDepth;
      for (const Value *Operand : I.operands())
        Depth = std::max(Depth, depthOf(Operand));
      if (mayWriteGlobalMemory(I) || isConvergent(I) || isa<FenceInst>(I))
        AfterWrites.insert(Block);
      if (isPure(I))
        Depths[&I] = Depth;

      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || isPure(I) || !Load->isSimple() ||
          Load->getPointerAddressSpace() != GlobalSpace || Depth >= MostDepth ||
          (AfterWrites.contains(Block) && !Load->hasMetadata(LLVMContext::MD_invariant_load)))
        continue;
      // A register holds four bytes.
      const unsigned Size = alignTo(Entry.getDataLayout().getTypeStoreSize(Load->getType()), 4);
      if (Bytes + Size > MostBytes)
        continue;
      Bytes += Size;
      Loads.push_back(Load);
      Depths[Load] = Depth + 1;
    }
  }
}

} // namespace falx::compiler::gpu
