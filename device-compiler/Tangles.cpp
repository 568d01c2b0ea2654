// No instruction of an NVIDIA GPU gives a tangle, since lanes that take the same path need not run
// together. So the kernel works it out, in the same way on every target.
//
// LLVM's structuriser first leaves only nested if-thens and loops with one exit. Then at each
// branch on the way to a tangle, the lanes that have come so far vote on the condition. Where a
// construct ends, the lanes are those that entered it.
#include "device-compiler/Tangles.h"

#include "device-compiler/Builtins.h"
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Passes.h"
#include "device-compiler/Places.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace falx::compiler {
namespace {

bool isTangle(const Instruction &I) { return calledBuiltin(I) == Builtin::Tangle; }

void structurise(Function &F) {
  runPasses(F, "lower-switch,unreachableblockelim");
  // The structuriser needs a single exit, which every path reaches.
  for (BasicBlock &Block : F)
    if (Instruction *End = Block.getTerminator(); isa<UnreachableInst>(End)) {
      IRBuilder<>(End).CreateRetVoid();
      End->eraseFromParent();
    }
  runPasses(F, "mergereturn,fix-irreducible,unify-loop-exits,structurizecfg,loop-simplify");
}

class LaneTracker {
public:
  explicit LaneTracker(Function &F)
      : M(*F.getParent()), Dominators(F), PostDominators(F), Loops(Dominators) {}

  /// A bit for each lane that runs `Block` with this one. It means nothing once hasFailed.
  Value *lanesIn(BasicBlock *Block) {
    if (Value *Known = Lanes.lookup(Block))
      return Known;
    Value *Found = Loops.isLoopHeader(Block) ? lanesInTurn(*Loops.getLoopFor(Block)) : find(Block);
    return Lanes[Block] = Found;
  }

  bool hasFailed() const { return HasFailed; }

private:
  Value *find(BasicBlock *Block) {
    if (Block->isEntryBlock()) {
      IRBuilder<> Builder(&*Block->getFirstNonPHIOrDbgOrAlloca());
      return Builder.CreateCall(&declareBuiltin(M, Builtin::Ballot), Builder.getTrue());
    }
    BasicBlock *Start = Dominators[Block]->getIDom()->getBlock();
    for (const Loop *L = Loops.getLoopFor(Start); L && !L->contains(Block); L = L->getParentLoop())
      Start = L->getLoopPreheader();
    if (PostDominators.dominates(Block, Start))
      return lanesIn(Start);
    if (Block->getSinglePredecessor() == Start)
      return lanesTaking(Start, Block);
    HasFailed = true;
    return PoisonValue::get(Type::getInt64Ty(M.getContext()));
  }

  /// The first turn has the lanes that enter, and each later one those that went round.
  Value *lanesInTurn(const Loop &L) {
    BasicBlock *Header = L.getHeader();
    PHINode *Turn = PHINode::Create(Type::getInt64Ty(M.getContext()), 2, "lanes", Header->begin());
    Lanes[Header] = Turn;
    for (BasicBlock *From : predecessors(Header))
      Turn->addIncoming(lanesTaking(From, Header), From);
    return Turn;
  }

  Value *lanesTaking(BasicBlock *From, BasicBlock *To) {
    Value *Before = lanesIn(From);
    if (From->getUniqueSuccessor())
      return Before;
    auto *Branch = cast<BranchInst>(From->getTerminator());
    IRBuilder<> Builder(Branch);
    Value *Holds = Branch->getCondition();
    return Builder.CreateCall(
        &declareBuiltin(M, Builtin::BallotAmong),
        {Before, Branch->getSuccessor(0) == To ? Holds : Builder.CreateNot(Holds)});
  }

  Module &M;
  const DominatorTree Dominators;
  const PostDominatorTree PostDominators;
  const LoopInfo Loops;
  DenseMap<BasicBlock *, Value *> Lanes;
  bool HasFailed = false;
};

} // namespace

Error trackTangles(Unit &Work) {
  if (callsOf(Work.M, Builtin::Tangle).empty())
    return Error::success();
  for (Kernel &K : Work.Kernels) {
    if (none_of(instructions(K.Entry), isTangle))
      continue;
    structurise(*K.Entry);
    LaneTracker Tracker(*K.Entry);
    for (CallInst *Call : callsOf(Work.M, Builtin::Tangle)) {
      if (Call->getFunction() != K.Entry)
        continue;
      Call->replaceAllUsesWith(Tracker.lanesIn(Call->getParent()));
      if (Tracker.hasFailed())
        return failureAt(*Call, "cannot tell which work-items of the kernel " +
                                    readable(K.Traits.Name) +
                                    " reach this tangle; give each loop an exit, or use "
                                    "binary_partition");
      Call->eraseFromParent();
    }
  }
  return Error::success();
}

} // namespace falx::compiler
