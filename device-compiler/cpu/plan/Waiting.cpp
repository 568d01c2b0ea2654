// Lanes that leave a loop stand still until the rest of the gang has left it too. So if one lane
// takes a lock, the others spin for ever, since the code that frees it comes after the loop.
// Writing the critical section inside the loop does not help, because the optimiser moves it out.
// Work-items that run one after another have no such trouble, and a kernel is compiled that way if
// it has a loop of which all this holds:
//
// - The lanes may differ in whether they enter it or in when they leave.
// - Leaving depends on polling, which is reading memory atomically or as volatile.
// - Later on, another lane could make an atomic or volatile write.
//
// Two common loops read atomics but end without anyone's help, and do not count as polling: one
// that retries a compare-and-swap with the value that it last saw, and one that draws numbers from
// a counter.
#include "device-compiler/cpu/plan/Waiting.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

bool isSeenByOthers(const Instruction &I) { return I.isAtomic() || I.isVolatile(); }

/// Whether the value that Exchange expects is, in each turn of L, just what memory last held.
bool isRetried(const AtomicCmpXchgInst &Exchange, const Loop &L) {
  SmallSetVector<const Value *, 8> Sources;
  Sources.insert(Exchange.getCompareOperand());
  bool ComesFromMemory = false;
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    const auto *I = dyn_cast<Instruction>(Sources[Next]);
    if (!I || !L.contains(I))
      continue;
    if (isa<LoadInst, AtomicCmpXchgInst>(I))
      ComesFromMemory = true;
    else if (isa<PHINode, SelectInst, BitCastInst, FreezeInst, ExtractValueInst>(I))
      Sources.insert(I->op_begin() + isa<SelectInst>(I), I->op_end());
    else
      return false;
  }
  return ComesFromMemory;
}

/// Whether Update adds a constant to a number that the kernel changes in no other way.
bool drawsFromCounter(const AtomicRMWInst &Update) {
  const auto *Step = dyn_cast<ConstantInt>(Update.getValOperand());
  const auto AlsoWrites = [&](const User *Other) {
    return Other != &Update && isa<StoreInst, AtomicCmpXchgInst, AtomicRMWInst>(Other) &&
           !(isa<AtomicRMWInst>(Other) &&
             cast<AtomicRMWInst>(Other)->hasSameSpecialState(&Update) &&
             Other->getOperand(1) == Step);
  };
  return Update.getOperation() == AtomicRMWInst::Add && Step && !Step->isZero() &&
         none_of(Update.getPointerOperand()->users(), AlsoWrites);
}

/// Follows the conditions on which lanes leave L back to their sources within it.
bool leavingDependsOnPolling(const Loop &L, const DominatorTree &Dominators) {
  SmallSetVector<const Value *, 16> Sources;
  // The branches that decide whether Block runs, given that Start does.
  const auto AddBranches = [&](const BasicBlock *Block, const BasicBlock *Start) {
    for (const DomTreeNode *Node = Dominators[Block]; Node && L.contains(Node->getBlock());
         Node = Node->getIDom()) {
      Sources.insert(Node->getBlock()->getTerminator());
      if (Dominators.dominates(Node->getBlock(), Start))
        break;
    }
  };
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  for (const BasicBlock *Block : Exiting)
    AddBranches(Block, L.getLoopLatch());

  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    const auto *I = dyn_cast<Instruction>(Sources[Next]);
    if (!I || !L.contains(I))
      continue;
    const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(I);
    const auto *Update = dyn_cast<AtomicRMWInst>(I);
    if ((Exchange && isRetried(*Exchange, L)) || (Update && drawsFromCounter(*Update)))
      continue;
    if (isSeenByOthers(*I))
      return true;
    Sources.insert(I->op_begin(), I->op_end());
    if (const auto *Phi = dyn_cast<PHINode>(I); Phi && Phi->getParent() != L.getHeader())
      for (const BasicBlock *From : Phi->blocks())
        AddBranches(From, Phi->getParent());
  }
  return false;
}

/// Whether the edge into Block is taken by one lane at most, as that of `if (id == 0)` is.
bool admitsOneLane(const BasicBlock &Block, const Divergence &Flow) {
  const BasicBlock *From = Block.getSinglePredecessor();
  const auto *Branch = From ? dyn_cast<BranchInst>(From->getTerminator()) : nullptr;
  const auto *Test =
      Branch && Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  if (!Test || !Test->isEquality() ||
      Branch->getSuccessor(Test->getPredicate() == ICmpInst::ICMP_NE) != &Block)
    return false;
  const Shape Left = Flow.shape(Test->getOperand(0)), Right = Flow.shape(Test->getOperand(1));
  return Left.isExact() && Right.isExact() && std::abs(Left.Stride - Right.Stride) == 1;
}

/// Whether a lane that is not in L has still to make a write that could let the others out.
bool isReleasedLater(const Loop &L, const Divergence &Flow) {
  const DomTreeNode *OneLane = nullptr;
  for (const DomTreeNode *Node = Flow.dominators()[L.getHeader()]; Node; Node = Node->getIDom())
    if (admitsOneLane(*Node->getBlock(), Flow))
      OneLane = Node;
  const auto Later = drop_begin(
      Flow.order(), find(Flow.order(), L.getOutermostLoop()->getHeader()) - Flow.order().begin());
  return any_of(Later, [&](const BasicBlock *Block) {
    if (L.contains(Block) || (OneLane && Flow.dominators().dominates(OneLane->getBlock(), Block)))
      return false;
    return any_of(*Block,
                  [](const Instruction &I) { return isSeenByOthers(I) && !isa<LoadInst>(I); });
  });
}

} // namespace

bool lanesMayWaitForEachOther(const Divergence &Flow) {
  return any_of(Flow.loops().getLoopsInPreorder(), [&](const Loop *L) {
    return Flow.isPartial(L->getHeader()) && leavingDependsOnPolling(*L, Flow.dominators()) &&
           isReleasedLater(*L, Flow);
  });
}

} // namespace falx::compiler::cpu
