// In scalar code, the entry always resumes those work-items of a sub-group that wait at its
// earliest barrier. That is enough to run them as vector code would, given two more kinds of
// barrier.
//
// One before each collective holds its callers until nobody is left behind. They then go through it
// together and in the order of their ids, with no other collective in between. One at the end of
// each turn of a loop stops a work-item from starting the next, where it would seem to be behind.
#include "device-compiler/cpu/group/Lockstep.h"

#include "device-compiler/Passes.h"
#include "device-compiler/cpu/common/Calls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace falx::compiler::cpu {

void keepInLockstep(Function &Body) {
  runPasses(Body, "lower-switch,fix-irreducible,loop-simplify");
  const DominatorTree Dominators(Body);
  const LoopInfo Loops(Dominators);
  SetVector<Instruction *> Waits;
  for (CallInst *Call : builtinCalls(Body)) {
    if (!teamOf(*Call))
      continue;
    if (calledBuiltin(*Call) != Builtin::Barrier)
      Waits.insert(Call);
    for (const Loop *L = Loops.getLoopFor(Call->getParent()); L; L = L->getParentLoop())
      Waits.insert(L->getLoopLatch()->getTerminator());
  }
  for (Instruction *Before : Waits) {
    Builder B(Before);
    callBarrier(B, Team::SubGroup);
  }
}

std::vector<BasicBlock *> orderByLoops(Function &F) {
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  std::vector<BasicBlock *> Finished;
  SmallPtrSet<BasicBlock *, 32> Seen;
  // Each block on the search's path, and those that it has still to visit, from the back.
  SmallVector<std::pair<BasicBlock *, SmallVector<BasicBlock *, 2>>> Path;
  const auto Visit = [&](BasicBlock *Block) {
    if (!Seen.insert(Block).second)
      return;
    SmallVector<BasicBlock *, 2> Next(successors(Block));
    std::ranges::reverse(Next);
    // What the search visits first comes last.
    if (Loops.isLoopHeader(Block))
      Loops.getLoopFor(Block)->getExitBlocks(Next);
    Path.emplace_back(Block, std::move(Next));
  };
  for (Visit(&F.getEntryBlock()); !Path.empty();) {
    if (Path.back().second.empty())
      Finished.push_back(Path.pop_back_val().first);
    else
      Visit(Path.back().second.pop_back_val());
  }
  std::ranges::reverse(Finished);
  return Finished;
}

} // namespace falx::compiler::cpu
