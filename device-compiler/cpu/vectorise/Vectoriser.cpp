// Gives a gang its control flow.
//
// A branch that the lanes agree on stays a branch. At any other, each side runs in turn under a
// mask of the lanes that take it, and is skipped if none does. Where masks cost much, the sides
// also get an unmasked copy, for gangs that turn out at run time to agree. A loop that lanes leave
// at different times repeats until its mask is empty.
//
// Blocks are emitted along Divergence's tree. A block with one way in is emitted right at that
// edge. An edge to any other only records, in variables, which lanes now wait there and what its
// phis are for them. That block is emitted once all edges to it have been. The Widener does the
// instructions.
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/vectorise/Widener.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// Smaller code than this is copied just to save computing a mask.
constexpr unsigned SmallCode = 24;

/// What a subtree of blocks holds.
struct Contents {
  unsigned Size = 0;
  bool HasBarrier = false;
  /// It has memory accesses, which are cheaper without a mask.
  bool DislikesMasks = false;

  void add(const Contents &Other) {
    Size += Other.Size;
    HasBarrier |= Other.HasBarrier;
    DislikesMasks |= Other.DislikesMasks;
  }
};

class Vectoriser {
public:
  Vectoriser(Function &Item, Function &Result, const Divergence &Flow, const Gang &G, Isa Level)
      : Item(Item), Result(Result), Flow(Flow),
        B(BasicBlock::Create(Item.getContext(), "", &Result)), Lanes(B, Flow, G, Level) {}

  void run(bool Partial) {
    survey();
    CopyBudget = Item.getInstructionCount() * 3 / 2 + 100;
    for (auto [Old, New] : zip_equal(Item.args(), Result.args())) {
      New.setName(Old.getName());
      Lanes.keep(Old, Old.getArgNo() == param::Lane ? B.getInt32(0) : static_cast<Value *>(&New));
    }
    emitBlock(Item.getEntryBlock(),
              Partial ? Lanes.useFirstLanes(Result.getArg(param::ActiveLanes)) : Lanes.fullMask());
    B.CreateRet(B.getInt32(Finished));
  }

private:
  /// The lanes that wait at a block. If all of its parent's lanes arrive or none, Lanes is null and
  /// Bits only says which of the two it is.
  struct Waiting {
    AllocaInst *Lanes = nullptr, *Bits = nullptr;
  };

  const Loop *loopAt(const BasicBlock *Block) const {
    return Flow.loops().isLoopHeader(Block) ? Flow.loops().getLoopFor(Block) : nullptr;
  }

  /// Fills in Subtrees.
  void survey() {
    for (BasicBlock *Block : reverse(Flow.order())) {
      Contents Sum;
      for (const Instruction &I : *Block) {
        const Value *Address =
            isa<AtomicRMWInst>(I) ? I.getOperand(0) : getLoadStorePointerOperand(&I);
        Sum.add({1, teamOf(I) == Team::WorkGroup, Address && !Flow.shape(Address).isUniform()});
      }
      for (BasicBlock *Child : Flow.children(Block))
        Sum.add(withFollowers(Child));
      Subtrees[Block] = Sum;
    }
  }

  Contents withFollowers(BasicBlock *Block) const {
    Contents Sum = Subtrees.at(Block);
    if (const Loop *L = loopAt(Block))
      for (BasicBlock *Follower : Flow.followers(*L))
        Sum.add(withFollowers(Follower));
    return Sum;
  }

  /// Whether Code may get an unmasked copy, which is then charged to the budget. A barrier is never
  /// copied, since all gangs must meet at the same one.
  bool claimCopy(const Contents &Code, Mask Active) {
    if (!Active.isFull() || Code.HasBarrier || Code.Size > CopyBudget)
      return false;
    CopyBudget -= Code.Size;
    return true;
  }

  /// Whether To can be emitted right at the edge.
  bool isOnlyWayIn(BasicBlock *From, BasicBlock *To) const {
    if (const Loop *L = loopAt(To))
      return !L->contains(From);
    return To->getUniquePredecessor() &&
           Flow.loops().getLoopFor(From) == Flow.loops().getLoopFor(To);
  }

  AllocaInst *variableOf(const PHINode &Phi) {
    AllocaInst *&Variable = Phis[&Phi];
    return Variable = Variable ? Variable : B.variable(Lanes.keptType(Phi));
  }

  void setWaiting(BasicBlock *Block, Mask Those) {
    Waiting &At = Queues[Block];
    if (!At.Bits) {
      At.Bits = B.variable(Those.Bits->getType());
      At.Lanes =
          Flow.hasOwnMask(Block) || loopAt(Block) ? B.variable(Those.Lanes->getType()) : nullptr;
    }
    B.set(At.Bits, Those.Bits);
    if (At.Lanes)
      B.set(At.Lanes, Those.Lanes);
  }

  Mask waiting(BasicBlock *Block) {
    const Waiting At = Queues.at(Block);
    Value *Vector = At.Lanes ? B.get(At.Lanes) : nullptr;
    return {Vector, B.get(At.Bits)};
  }

  Mask noLanes() {
    return Lanes.makeMask(Constant::getNullValue(Lanes.fullMask().Lanes->getType()));
  }

  /// Starts with no lanes waiting at Block.
  void open(BasicBlock *Block) {
    setWaiting(Block, noLanes());
    for (const PHINode &Phi : Block->phis())
      B.set(variableOf(Phi), PoisonValue::get(Lanes.keptType(Phi)));
  }

  Value *isAll(Value *Bits) { return B.CreateICmpEQ(Bits, Lanes.fullMask().Bits); }

  /// Emits a block once all edges to it have been.
  void emitWaiting(BasicBlock *Block, Mask Parent) {
    const Mask Those = waiting(Block);
    const auto Masked = [&] {
      B.when(B.CreateIsNotNull(Those.Bits),
             [&] { emitBlock(*Block, Those.Lanes ? Those : Parent); });
    };
    const Contents Code = Subtrees.at(Block);
    if (!Those.Lanes || !Code.DislikesMasks || !claimCopy(Code, Parent))
      return Masked();
    B.when(isAll(Those.Bits), [&] { emitBlock(*Block, Parent); }, Masked);
  }

  void emitBlock(BasicBlock &Block, Mask Active) {
    for (Instruction &I : Block) {
      if (auto *Phi = dyn_cast<PHINode>(&I))
        Lanes.keep(I, B.get(variableOf(*Phi)));
      else if (!I.isTerminator())
        Lanes.emit(I, Active);
    }
    SmallVector<BasicBlock *, 2> Joins;
    for (BasicBlock *Child : Flow.children(&Block))
      if (!isOnlyWayIn(&Block, Child))
        open(Joins.emplace_back(Child));
    assert((isa<BranchInst, ReturnInst, UnreachableInst>(Block.getTerminator())));
    if (auto *Branch = dyn_cast<BranchInst>(Block.getTerminator()))
      emitBranch(*Branch, Active);
    for (BasicBlock *Join : Joins)
      emitWaiting(Join, Active);
  }

  void emitBranch(BranchInst &Branch, Mask Active) {
    BasicBlock *From = Branch.getParent();
    if (Branch.isUnconditional())
      return emitEdge(From, Branch.getSuccessor(0), Active);
    B.SetCurrentDebugLocation(Branch.getDebugLoc());
    Value *Condition = Branch.getCondition();
    const Shape Of = Flow.shape(Condition);
    if (Of.isUniform())
      return emitTogether(Branch, Lanes.first(Condition), Active);
    if (BasicBlock *Reunion = Flow.reunion(From); Reunion && !Flow.hasOwnMask(Reunion))
      setWaiting(Reunion, Lanes.fullMask());

    Contents Sides;
    for (BasicBlock *To : successors(From))
      if (isOnlyWayIn(From, To))
        Sides.add(withFollowers(To));
    const auto Taking = [&] { return B.CreateFreeze(Lanes.vector(Condition)); };
    const bool Pays = Sides.DislikesMasks || (Of.Guarded && Sides.Size < SmallCode);
    if (!Pays || !claimCopy(Sides, Active))
      return emitApart(Branch, Taking(), Active);

    Value *Vector = Of.Guarded ? nullptr : Taking(), *Agree = nullptr, *Way = nullptr;
    if (Vector) {
      Value *Bits = Lanes.makeMask(Vector).Bits;
      Way = isAll(Bits);
      Agree = B.CreateOr(Way, B.CreateIsNull(Bits));
    } else {
      Way = Lanes.first(Condition);
      Agree = Lanes.guard(Condition);
    }
    B.when(
        Agree, [&] { emitTogether(Branch, Way, Active); },
        [&] { emitApart(Branch, Vector ? Vector : Taking(), Active); }, /*Likely=*/Of.Guarded);
  }

  void emitTogether(BranchInst &Branch, Value *Way, Mask Active) {
    const auto Side = [&](unsigned Index) {
      return [&, Index] { emitEdge(Branch.getParent(), Branch.getSuccessor(Index), Active); };
    };
    B.when(Way, Side(0), Side(1));
  }

  void emitApart(BranchInst &Branch, Value *Taking, Mask Active) {
    BasicBlock *From = Branch.getParent();
    Value *Yes = B.CreateAnd(Taking, Active.Lanes);
    const Mask Taken = Lanes.makeMask(Yes);
    Value *No = B.CreateXor(Active.Lanes, Yes);
    const Mask Sides[] = {Taken, {No, B.CreateXor(Active.Bits, Taken.Bits)}};
    // The first lanes to reach a join need no blend, so the edges that only record go first.
    for (const auto &[Those, To] : zip_equal(Sides, successors(From)))
      if (!isOnlyWayIn(From, To))
        emitEdge(From, To, Those);
    for (const auto &[Those, To] : zip_equal(Sides, successors(From)))
      if (isOnlyWayIn(From, To))
        B.when(B.CreateIsNotNull(Those.Bits), [&] { emitEdge(From, To, Those); });
  }

  /// An edge that only records is emitted even if no lane takes it. It may then set To's phis
  /// wrongly, but unless To is a join, which blends them, the edge that is taken runs later.
  void emitEdge(BasicBlock *From, BasicBlock *To, Mask Those) {
    for (PHINode &Phi : To->phis()) {
      Value *Kept = Lanes.toKeep(Phi, Phi.getIncomingValueForBlock(From));
      if (Flow.isJoin(To))
        Kept = Lanes.blend(Those, Kept, B.get(variableOf(Phi)));
      B.set(variableOf(Phi), Kept);
    }
    const Loop *L = loopAt(To);
    if (isOnlyWayIn(From, To))
      return L ? emitLoop(*L, Those) : emitBlock(*To, Those);
    if (L && !Flow.isDivergent(*L)) {
      B.CreateBr(Heads.at(L));
      return B.SetInsertPoint(B.block());
    }
    if (L)
      return setWaiting(To, Those);
    if (Those.isFull() || !Flow.hasOwnMask(To))
      return setWaiting(To, Lanes.fullMask());
    const Mask Before = waiting(To);
    Value *Vector = B.CreateOr(Before.Lanes, Those.Lanes);
    setWaiting(To, {Vector, B.CreateOr(Before.Bits, Those.Bits)});
  }

  void emitLoop(const Loop &L, Mask Active) {
    for (BasicBlock *Follower : Flow.followers(L))
      open(Follower);
    if (Flow.isDivergent(L)) {
      emitDivergentLoop(*L.getHeader(), Active);
    } else {
      BasicBlock *Head = Heads[&L] = B.block("loop");
      B.CreateBr(Head);
      B.SetInsertPoint(Head);
      emitBlock(*L.getHeader(), Active);
    }
    for (BasicBlock *Follower : Flow.followers(L))
      emitWaiting(Follower, Active);
  }

  /// An unmasked copy runs until the first lane leaves.
  void emitDivergentLoop(BasicBlock &Header, Mask Active) {
    const auto Iteration = [&](Mask Those) {
      setWaiting(&Header, noLanes());
      emitBlock(Header, Those);
      return waiting(&Header).Bits;
    };
    const auto Masked = [&] {
      B.repeat([&] { return B.CreateIsNotNull(Iteration(waiting(&Header))); });
    };
    const Contents Code = Subtrees.at(&Header);
    if (!Code.DislikesMasks || !claimCopy(Code, Active)) {
      setWaiting(&Header, Active);
      return Masked();
    }
    B.repeat([&] { return isAll(Iteration(Active)); });
    B.when(B.CreateIsNotNull(waiting(&Header).Bits), Masked);
  }

  Function &Item, &Result;
  const Divergence &Flow;
  Builder B;
  Widener Lanes;
  /// How many more instructions may get an unmasked copy.
  unsigned CopyBudget = 0;
  DenseMap<const BasicBlock *, Contents> Subtrees;
  DenseMap<const BasicBlock *, Waiting> Queues;
  DenseMap<const PHINode *, AllocaInst *> Phis;
  DenseMap<const Loop *, BasicBlock *> Heads;
};

} // namespace

void vectorise(Gang &G, Isa Level) {
  Function &Item = *G.Body;
  assert(G.Width > 1 && isReducible(Item));
  std::unique_ptr<Divergence> Flow = compareLanes(Item, G.parameterShapes(), G.Width);

  G.Body = Function::Create(Item.getFunctionType(), Item.getLinkage(), "", Item.getParent());
  G.Body->copyAttributesFrom(&Item);
  G.Body->takeName(&Item);
  G.Body->setSubprogram(Item.getSubprogram());
  Vectoriser(Item, *G.Body, *Flow, G, Level).run(G.Partial);
  Flow.reset();
  Item.eraseFromParent();
}

} // namespace falx::compiler::cpu
