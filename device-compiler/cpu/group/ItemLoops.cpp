// Runs the loops of a hierarchical kernel's parallel_for_work_item in gangs.
//
// Such a kernel reaches the compiler as one work-item for each group, with a marked loop over the
// items that it stands for. The loop's turn is copied into a gang's body, which gets the values
// from before the loop as its argument. The caller vectorises that, and it then runs the items that
// fill whole gangs. The loop itself runs the rest.
//
// The lanes share every variable that is still in memory. That is right for the work-group's
// variables, but not for an item's own, so a kernel that has one of those stays scalar.
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/common/Analyses.h"
#include "device-compiler/cpu/common/Calls.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

constexpr StringLiteral GroupVariable = "falx.group_variable";

SmallVector<CallInst *> marksIn(Function &F) {
  SmallVector<CallInst *> Marks = builtinCalls(F);
  erase_if(Marks, [](CallInst *Call) { return calledBuiltin(*Call) != Builtin::MarkItemLoop; });
  return Marks;
}

/// The counter of the loop that the mark is in, if the loop counts work-items and each turn leaves
/// nothing else for the next. A short loop may have been unrolled, which leaves its marks in
/// another.
PHINode *itemCounter(const CallInst &Mark, Analyses &Facts) {
  const Loop *L = Facts.Loops.getLoopFor(Mark.getParent());
  PHINode *Counter = L ? L->getCanonicalInductionVariable() : nullptr;
  if (!Counter || Counter != Mark.getArgOperand(0) || !hasSingleElement(L->getHeader()->phis()) ||
      !L->isLoopSimplifyForm() || L->getExitingBlock() != L->getLoopLatch() ||
      !L->getExitBlock()->phis().empty() || !Facts.Evolution.hasLoopInvariantBackedgeTakenCount(L))
    return nullptr;
  return Counter;
}

/// The counters of the loops that may run in gangs.
SmallSetVector<PHINode *, 4> itemCounters(Function &Body) {
  const auto MayBeAnItemsOwn = [](const Instruction &I) {
    return isa<AllocaInst>(I) && !I.hasMetadata(GroupVariable);
  };
  const SmallVector<CallInst *> Marks = marksIn(Body);
  if (Marks.empty() || any_of(instructions(Body), MayBeAnItemsOwn))
    return {};
  Analyses Facts(Body);
  SmallSetVector<PHINode *, 4> Counters;
  for (const CallInst *Mark : Marks)
    if (PHINode *Counter = itemCounter(*Mark, Facts))
      Counters.insert(Counter);
  return Counters;
}

/// One turn of an item loop, as the body of a range kernel.
struct Turn {
  Function *Body;
  /// The values from outside the loop. The argument holds them, in this order.
  SetVector<Value *> Inputs;
  StructType *ArgumentType;

  Turn(const Loop &L, PHINode &Counter) {
    Function &Kernel = *Counter.getFunction();
    Body = declareBody(*Kernel.getParent(), Kernel.getName() + ".turn");
    Body->addFnAttrs(AttrBuilder(Kernel.getContext(), Kernel.getAttributes().getFnAttrs()));
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block)
        for (Value *Operand : I.operands())
          if (isa<Argument, Instruction>(Operand) && L.isLoopInvariant(Operand))
            Inputs.insert(Operand);
    ArgumentType = StructType::get(
        Kernel.getContext(), to_vector(map_range(Inputs, [](Value *V) { return V->getType(); })));

    Builder B(BasicBlock::Create(Kernel.getContext(), "", Body));
    ValueToValueMapTy Map;
    for (const auto &[Index, Input] : enumerate(Inputs))
      Map[Input] = B.CreateLoad(
          Input->getType(), B.CreateStructGEP(ArgumentType, Body->getArg(param::Argument), Index));
    Value *Lane = B.CreateZExt(Body->getArg(param::Lane), B.getInt64Ty());
    Value *Id = B.CreateAdd(Body->getArg(param::Origin), Lane, "", true, true);
    SmallVector<BasicBlock *> Copies;
    for (BasicBlock *Block : L.blocks()) {
      Map[Block] = Copies.emplace_back(CloneBasicBlock(Block, Map, "", Body));
      for (Instruction &I : *Copies.back())
        I.dropDbgRecords();
    }
    auto *CounterCopy = cast<PHINode>(Map[&Counter]);
    Map[&Counter] = Id;
    CounterCopy->eraseFromParent();
    B.CreateBr(cast<BasicBlock>(Map[L.getHeader()]));
    B.SetInsertPoint(cast<BasicBlock>(Map[L.getLoopLatch()]));
    B.GetInsertBlock()->getTerminator()->eraseFromParent();
    B.CreateRet(B.getInt32(Finished));
    remapInstructionsInBlocks(Copies, Map);
  }
};

/// Runs whole gangs ahead of the loop, which then starts where they stopped.
void runGangsFirst(const Loop &L, PHINode &Counter, const Turn &Copy, const Gang &G,
                   Analyses &Facts) {
  BasicBlock *Before = L.getLoopPreheader(), *After = L.getExitBlock();
  const SCEV *Turns = Facts.Evolution.getTripCountFromExitCount(
      Facts.Evolution.getBackedgeTakenCount(&L), Counter.getType(), &L);
  Value *Count =
      SCEVExpander(Facts.Evolution, "items")
          .expandCodeFor(Turns, Counter.getType(), Before->getTerminator()->getIterator());
  BasicBlock *Rest = Before->splitBasicBlock(Before->getTerminator());
  Before->getTerminator()->eraseFromParent();

  Builder B(Before);
  SmallVector<Value *> Arguments;
  for (const Argument &Parameter : G.Body->args())
    Arguments.push_back(Constant::getNullValue(Parameter.getType()));
  Arguments[param::Argument] = B.variable(Copy.ArgumentType);
  for (const auto &[Index, Input] : enumerate(Copy.Inputs))
    B.CreateStore(Input, B.CreateStructGEP(Copy.ArgumentType, Arguments[param::Argument], Index));
  Value *InGangs = B.CreateAnd(Count, -int64_t{G.Width});
  CallInst *Call = nullptr;
  B.when(B.CreateIsNotNull(InGangs), [&] {
    keepRolled(B.count(B.getInt64(0), InGangs, G.Width, [&](Value *First) {
      Arguments[param::Origin] = First;
      Call = B.CreateCall(G.Body, Arguments);
    }));
  });
  B.CreateCondBr(B.CreateICmpEQ(InGangs, Count), After, Rest);
  Counter.setIncomingValueForBlock(Rest, InGangs);
  keepRolled(cast<BranchInst>(L.getLoopLatch()->getTerminator()));
  InlineFunctionInfo Info;
  InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
}

} // namespace

void markGroupVariables(Function &Entry) {
  const SmallVector<CallInst *> Marks = marksIn(Entry);
  if (Marks.empty())
    return;
  Function &Mark = *Marks.front()->getCalledFunction();
  Mark.setOnlyAccessesInaccessibleMemory();
  Mark.setWillReturn();
  const DominatorTree Dominators(Entry);
  const LoopInfo Loops(Dominators);
  const auto IsInItemLoop = [&](const Instruction *I) {
    return any_of(Marks, [&](const CallInst *Each) {
      const Loop *L = Loops.getLoopFor(Each->getParent());
      return L && !isa<Constant>(Each->getArgOperand(0)) && L->contains(I);
    });
  };
  SmallMapVector<AllocaInst *, bool, 8> StartsInItemLoop;
  for (Instruction &I : instructions(Entry))
    if (const auto *Lifetime = dyn_cast<LifetimeIntrinsic>(&I))
      if (auto *Variable = dyn_cast<AllocaInst>(Lifetime->getArgOperand(0)))
        StartsInItemLoop[Variable] |= IsInItemLoop(&I);
  for (const auto &[Variable, IsItems] : StartsInItemLoop)
    if (!IsItems)
      Variable->setMetadata(GroupVariable, MDNode::get(Entry.getContext(), {}));
}

void dropItemLoopMarks(Function &Body) {
  for (CallInst *Mark : marksIn(Body))
    Mark->eraseFromParent();
}

void runItemLoopsInGangs(Function &Body, function_ref<std::optional<Gang>(Function &)> Vectorise) {
  const SmallSetVector<PHINode *, 4> Counters = itemCounters(Body);
  dropItemLoopMarks(Body);
  for (PHINode *Counter : Counters) {
    Analyses Facts(Body);
    const Loop &L = *Facts.Loops.getLoopFor(Counter->getParent());
    if (!L.isLoopSimplifyForm() || !Facts.Evolution.hasLoopInvariantBackedgeTakenCount(&L))
      continue;
    const Turn Copy(L, *Counter);
    const std::optional<Gang> G = Vectorise(*Copy.Body);
    if (G)
      runGangsFirst(L, *Counter, Copy, *G, Facts);
    (G ? G->Body : Copy.Body)->eraseFromParent();
  }
}

} // namespace falx::compiler::cpu
