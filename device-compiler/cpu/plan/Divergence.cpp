// Finds which values and branches differ between the lanes of a gang.
//
// It visits the blocks in order and gives each instruction the shape that follows from its
// operands. A branch on a value that is not uniform parts the lanes. They are followed forward
// until one block holds them all again. The blocks on the way are partial, and the phis of a block
// that lanes reach by different paths are varying. If some lanes can go round a loop while others
// leave, the same holds for the whole loop and its exits. This repeats until no shape changes.
#include "device-compiler/cpu/plan/Divergence.h"

#include "device-compiler/cpu/common/Calls.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

#include <map>

using namespace llvm;

namespace falx::compiler::cpu {

bool isReducible(Function &F) {
  const DominatorTree Dominators(F);
  ReversePostOrderTraversal<Function *> Order(&F);
  return !containsIrreducibleCFG<BasicBlock *>(Order, LoopInfo(Dominators));
}

bool hasLoops(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return !BackEdges.empty();
}

bool canSynchronise(const Function &F) {
  return any_of(instructions(F),
                [](const Instruction &I) { return I.isAtomic() && !I.use_empty(); });
}

Divergence::Divergence(Function &F, ArrayRef<Shape> Parameters, unsigned Width, Among Level)
    : Width(Width), Level(Level), Synchronises(canSynchronise(F)), Dominators(F), Loops(Dominators),
      Blocks(F.getMaxBlockNumber()) {
  assert(all_of(Loops.getLoopsInPreorder(),
                [&](const Loop *L) {
                  return L->isLoopSimplifyForm() && L->isLCSSAForm(Dominators);
                }) &&
         "values must leave a loop through phis, where they can become varying");
  buildTree(F);
  for (auto [Parameter, Given] : zip_equal(F.args(), Parameters))
    Shapes[&Parameter] = Given;
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (BasicBlock *Block : Order)
      Changed |= update(*Block);
  }
}

void Divergence::buildTree(Function &F) {
  const ReversePostOrderTraversal<Function *> Forward(&F);
  for (BasicBlock *Block : drop_begin(Forward)) {
    BasicBlock *Parent = Dominators[Block]->getIDom()->getBlock();
    const Loop *Left = nullptr;
    for (const Loop *L = Loops.getLoopFor(Parent); L && !L->contains(Block); L = L->getParentLoop())
      Left = L;
    BasicBlock *Anchor = info(Block).Anchor = Left ? Left->getHeader() : Parent;
    (Left ? info(Anchor).Followers : info(Anchor).Children).push_back(Block);
  }
  for (SmallVector<BasicBlock *> Stack{&F.getEntryBlock()}; !Stack.empty();) {
    BasicBlock *Block = Order.emplace_back(Stack.pop_back_val());
    info(Block).Position = Order.size() - 1;
    append_range(Stack, reverse(info(Block).Followers));
    append_range(Stack, reverse(info(Block).Children));
  }
}

Shape Divergence::shape(const Value *V) const {
  if (const auto *Number = dyn_cast<ConstantInt>(V))
    return Shape::uniform(std::min(Number->getValue().countr_zero(), 64U));
  return isa<Argument, Instruction>(V) ? Shapes.lookup(V) : Shape::uniform();
}

ShapeRule Divergence::rule(const Instruction &I) const {
  return shapeRule(I, Width, [&](const Value *V) { return shape(V); });
}

/// Shapes start as the best that they could be, and only ever get worse.
bool Divergence::update(BasicBlock &Block) {
  bool Changed = false;
  for (const Instruction &I : Block) {
    if (I.getType()->isVoidTy())
      continue;
    const Shape Now = compute(I);
    const auto [Place, IsNew] = Shapes.try_emplace(&I, Now);
    const Shape Merged = Place->second.merge(Now);
    Changed |= std::exchange(Place->second, Merged) != Merged || IsNew;
  }
  const Instruction *End = Block.getTerminator();
  if (End->getNumSuccessors() > 1 && !shape(End->getOperand(0)).isUniform() &&
      !std::exchange(info(&Block).EndsInDivergentBranch, true)) {
    followPartedLanes(Block);
    Changed = true;
  }
  return Changed;
}

Shape Divergence::compute(const Instruction &I) const {
  const auto UniformIf = [](bool Holds) { return Holds ? Shape::uniform() : Shape::varying(); };
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return computePhi(*Phi);
  if (isa<AllocaInst>(I) || isAllLanes(I))
    return UniformIf(Level == Among::Lanes);
  // Lanes load at the same moment, but gangs run in turn, so memory may change between them.
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return UniformIf(shape(Load->getPointerOperand()).isUniform() &&
                     (Level == Among::Lanes || isSteady(*Load)));
  if (teamOf(I)) {
    if (calledBuiltin(I) == Builtin::Shuffle)
      return UniformIf(shape(I.getOperand(1)).isUniform());
    if (isCollective(calledBuiltin(I)))
      return UniformIf(constantArgument<Collective>(cast<CallInst>(I), 1) == Collective::Reduce);
    return UniformIf(
        is_contained({Builtin::Barrier, Builtin::Broadcast, Builtin::Ballot}, calledBuiltin(I)));
  }
  return I.mayReadOrWriteMemory() ? Shape::varying() : rule(I).Result;
}

/// Whether the memory stays as it is from one barrier to the next. A write in between is a data
/// race, unless the work-items take turns by means of atomics.
bool Divergence::isSteady(const LoadInst &Load) const {
  const auto *Parameter = dyn_cast<Argument>(getUnderlyingObject(Load.getPointerOperand()));
  return Load.isSimple() &&
         (!Synchronises || (Parameter && Parameter->getArgNo() != param::LocalMemory));
}

Shape Divergence::computePhi(const PHINode &Phi) const {
  if (isJoin(Phi.getParent()))
    return Shape::varying();
  std::optional<Shape> Result;
  for (const Value *Input : Phi.incoming_values())
    if (!isa<UndefValue>(Input) && (!isa<Instruction>(Input) || Shapes.contains(Input)))
      Result = Result.value_or(shape(Input)).merge(shape(Input));
  return Result.value_or(Shape::uniform());
}

// Waiting holds the blocks that some of the parted lanes have reached, earliest first. Each has a
// label that stands for the path taken, so two labels at one block mean that it is a join.
void Divergence::followPartedLanes(BasicBlock &Branch) {
  std::map<unsigned, const BasicBlock *> Waiting;
  const auto Arrive = [&](BasicBlock *At, const BasicBlock *Label) {
    const BasicBlock *&Known = Waiting.try_emplace(info(At).Position, Label).first->second;
    if (Known != Label) {
      info(At).Join = true;
      Known = At;
    }
  };
  const auto Follow = [&](BasicBlock *From, BasicBlock *To, const BasicBlock *Label) {
    if (info(To).Position > info(From).Position)
      return Arrive(To, Label);
    const Loop &L = *Loops.getLoopFor(To);
    if (!L.contains(&Branch))
      return;
    info(To).DivergentLoop = true;
    for (BasicBlock *Block : L.blocks())
      info(Block).Partial = true;
    SmallVector<BasicBlock *> Exits;
    L.getExitBlocks(Exits);
    for (BasicBlock *Exit : Exits) {
      info(Exit).Join = true;
      Waiting[info(Exit).Position] = Exit;
    }
  };

  for (BasicBlock *Next : successors(&Branch))
    Follow(&Branch, Next, Next);
  for (bool SomeEnded = false; !Waiting.empty();) {
    const auto [Position, Label] = *Waiting.begin();
    BasicBlock *Block = Order[Position];
    Waiting.erase(Waiting.begin());
    if (Waiting.empty() && !SomeEnded) {
      info(&Branch).Reunion = Block;
      return;
    }
    info(Block).Partial = true;
    info(Block).OwnMask |= Dominators.dominates(info(Block).Anchor, &Branch);
    SomeEnded |= succ_empty(Block);
    for (BasicBlock *Next : successors(Block))
      Follow(Block, Next, Label);
  }
}

/// Rewrites `for (i = start; ; i += step)` as `start + counter`, where start is guarded and step is
/// uniform. A guarded phi would carry a whole vector round the loop in case its guard fails, but
/// the counter is a scalar.
static bool separateCounters(const Divergence &Flow) {
  SmallVector<std::tuple<const Loop *, PHINode *, Instruction *>> Found;
  for (const Loop *L : Flow.loops().getLoopsInPreorder())
    for (PHINode &Phi : L->getHeader()->phis()) {
      auto *Next = dyn_cast<Instruction>(Phi.getIncomingValueForBlock(L->getLoopLatch()));
      const auto *Address = dyn_cast_or_null<GetElementPtrInst>(Next);
      const bool Adds = Address ? Address->getSourceElementType()->isIntegerTy(8)
                                : Next && Next->getOpcode() == Instruction::Add;
      if (Adds && Next->getNumOperands() == 2 && is_contained(Next->operands(), &Phi) &&
          Flow.shape(Next->getOperand(Next->getOperand(0) == &Phi)).isUniform() &&
          Flow.shape(Phi.getIncomingValueForBlock(L->getLoopPreheader())).Guarded)
        Found.emplace_back(L, &Phi, Next);
    }
  for (auto [L, Phi, Next] : Found) {
    Value *Step = Next->getOperand(Next->getOperand(0) == Phi);
    Value *From = Phi->getIncomingValueForBlock(L->getLoopPreheader());
    Builder B(Phi);
    PHINode *Counter = B.CreatePHI(Step->getType(), 2);
    Counter->addIncoming(Constant::getNullValue(Step->getType()), L->getLoopPreheader());
    B.SetInsertPoint(Next);
    Counter->addIncoming(B.CreateAdd(Counter, Step), L->getLoopLatch());
    B.SetInsertPoint(L->getHeader()->getFirstInsertionPt());
    Phi->replaceAllUsesWith(From->getType()->isPointerTy() ? B.CreatePtrAdd(From, Counter)
                                                           : B.CreateAdd(From, Counter));
    Phi->eraseFromParent();
  }
  return !Found.empty();
}

std::unique_ptr<Divergence> compareLanes(Function &F, ArrayRef<Shape> Parameters, unsigned Width) {
  std::unique_ptr<Divergence> Flow;
  do
    Flow = std::make_unique<Divergence>(F, Parameters, Width, Divergence::Among::Lanes);
  while (separateCounters(*Flow));
  return Flow;
}

} // namespace falx::compiler::cpu
