// Keeps in a register what a loop updates in memory, as in `sum[i] += a[i][k] * b[k]`.
//
// LLVM stores such a value on every turn, in case one of the loop's other pointers reaches it. This
// step works out before the loop which bytes each of those will touch. If none is the value's, the
// loop runs on a variable, which is stored once at the end. Otherwise an unchanged copy runs.
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/common/Analyses.h"
#include "device-compiler/cpu/common/Calls.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// More tests than this would cost a short loop more than they save.
constexpr size_t MaxTests = 8;
/// A larger loop gains too little to be worth a second copy.
constexpr size_t MaxLoopSize = 100;

/// The addresses from Low up to High, as integers.
struct Span {
  const SCEV *Low, *High;
  bool operator==(const Span &) const = default;
};

struct Accumulator {
  /// It runs on every turn.
  StoreInst *Store;
  SmallVector<Instruction *, 2> Accesses;
};

class Promoter {
public:
  Promoter(Loop &L, Analyses &Facts)
      : L(L), Facts(Facts), Evolution(Facts.Evolution), Expander(Evolution, "span") {}

  /// Returns whether it changed the loop.
  bool run() {
    if (!L.isLoopSimplifyForm() || L.getExitingBlock() != L.getLoopLatch() || !L.getExitBlock() ||
        !Evolution.hasLoopInvariantBackedgeTakenCount(&L) || !findAccesses())
      return false;
    for (Instruction *Access : Accesses)
      if (auto *Store = dyn_cast<StoreInst>(Access);
          Store && runsOnEveryTurn(*Store) && L.isLoopInvariant(Store->getPointerOperand()))
        Accumulators.insert({addressOf(*Store), {Store, {}}});
    for (auto &[Address, Each] : Accumulators)
      for (Instruction *Access : Accesses) {
        if (addressOf(*Access) == Address &&
            getLoadStoreType(Access) == getLoadStoreType(Each.Store))
          Each.Accesses.push_back(Access);
        else if (!planTest(*Each.Store, *Access))
          return false;
      }
    if (Accumulators.empty() || Tests.size() > MaxTests)
      return false;

    BasicBlock *End = SplitBlockPredecessors(L.getExitBlock(), L.getLoopLatch(), ".end",
                                             &Facts.Dominators, &Facts.Loops);
    if (!Tests.empty())
      addFallback(emitTests());
    for (const Accumulator &Each : make_second_range(Accumulators))
      moveToVariable(Each, *End);
    return true;
  }

private:
  /// False if the loop is large, or touches memory in any other way.
  bool findAccesses() {
    size_t Size = 0;
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block) {
        ++Size;
        if (isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile())
          Accesses.push_back(&I);
        else if (I.mayReadOrWriteMemory() && !isa<NoAliasScopeDeclInst, AssumeInst>(I))
          return false;
      }
    return Size <= MaxLoopSize;
  }

  bool runsOnEveryTurn(const Instruction &I) const {
    return Facts.Dominators.dominates(I.getParent(), L.getLoopLatch());
  }

  const SCEV *addressOf(Instruction &Access) {
    return Evolution.getSCEV(getLoadStorePointerOperand(&Access));
  }

  /// All that the access touches in one run of the loop, if that can be told beforehand.
  std::optional<Span> spanOf(Instruction &Access) {
    Type *Integer = Type::getInt64Ty(Access.getContext());
    const SCEV *First = Evolution.getPtrToIntExpr(addressOf(Access), Integer), *Last = First;
    if (isa<SCEVCouldNotCompute>(First))
      return std::nullopt;
    if (!Evolution.isLoopInvariant(First, &L)) {
      // Addresses that are all really used cannot wrap round.
      const auto *Steps = dyn_cast<SCEVAddRecExpr>(First);
      if (!Steps || Steps->getLoop() != &L || !Steps->isAffine() ||
          !(runsOnEveryTurn(Access) || Steps->hasNoSelfWrap()))
        return std::nullopt;
      First = Steps->getStart();
      Last = Steps->evaluateAtIteration(Evolution.getBackedgeTakenCount(&L), Evolution);
    }
    const Span All{
        Evolution.getUMinExpr(First, Last),
        Evolution.getAddExpr(Evolution.getUMaxExpr(First, Last),
                             Evolution.getStoreSizeOfExpr(Integer, getLoadStoreType(&Access)))};
    if (!Expander.isSafeToExpandAt(All.High, L.getLoopPreheader()->getTerminator()))
      return std::nullopt;
    return All;
  }

  /// False if no test could show that the two never meet.
  bool planTest(StoreInst &Store, Instruction &Other) {
    const MemoryLocation Anywhere =
        MemoryLocation::get(&Other).getWithNewSize(LocationSize::beforeOrAfterPointer());
    if (Facts.Aliases.isNoAlias(MemoryLocation::get(&Store), Anywhere))
      return true;
    const std::optional<Span> One = spanOf(Store), Two = spanOf(Other);
    if (One && Two && !is_contained(Tests, std::pair(*One, *Two)) &&
        !is_contained(Tests, std::pair(*Two, *One)))
      Tests.emplace_back(*One, *Two);
    return One && Two;
  }

  Value *emitTests() {
    Builder B(L.getLoopPreheader()->getTerminator());
    const auto Below = [&](Span Lower, Span Upper) {
      Value *End = Expander.expandCodeFor(Lower.High, nullptr, B.GetInsertPoint());
      return B.CreateICmpULE(End, Expander.expandCodeFor(Upper.Low, nullptr, B.GetInsertPoint()));
    };
    Value *AllApart = B.getTrue();
    for (const auto &[One, Two] : Tests) {
      Value *Before = Below(One, Two);
      // The address of an access that never runs may be poison.
      AllApart = B.CreateAnd(B.CreateFreeze(B.CreateOr(Before, Below(Two, One))), AllApart);
    }
    return callAllLanes(B, AllApart);
  }

  /// Unless AllApart holds, a copy of the loop runs in its place.
  void addFallback(Value *AllApart) {
    BasicBlock *Choice = L.getLoopPreheader(), *End = L.getExitBlock();
    BasicBlock *After = End->getSingleSuccessor();
    BasicBlock *Start =
        SplitBlock(Choice, Choice->getTerminator(), &Facts.Dominators, &Facts.Loops);
    ValueToValueMapTy Map;
    SmallVector<BasicBlock *> Copies;
    cloneLoopWithPreheader(Start, Choice, &L, Map, ".overlapping", &Facts.Loops, &Facts.Dominators,
                           Copies);
    Map[End] = Copies.emplace_back(CloneBasicBlock(End, Map, "", End->getParent()));
    remapInstructionsInBlocks(Copies, Map);
    for (PHINode &Phi : After->phis()) {
      Value *Original = Phi.getIncomingValueForBlock(End), *Copy = Map.lookup(Original);
      Phi.addIncoming(Copy ? Copy : Original, Copies.back());
    }
    Choice->getTerminator()->eraseFromParent();
    Builder(Choice).CreateCondBr(AllApart, Start, Copies.front(),
                                 MDBuilder(Choice->getContext()).createLikelyBranchWeights());
  }

  void moveToVariable(const Accumulator &Each, BasicBlock &End) {
    Value *Address = Each.Store->getPointerOperand();
    Builder B(L.getLoopPreheader()->getTerminator());
    AllocaInst *Variable = B.variable(
        B.CreateAlignedLoad(getLoadStoreType(Each.Store), Address, Each.Store->getAlign()));
    B.SetInsertPoint(End.getTerminator());
    B.CreateAlignedStore(B.get(Variable), Address, Each.Store->getAlign());
    for (Instruction *Access : Each.Accesses) {
      Access->setOperand(isa<StoreInst>(Access) ? StoreInst::getPointerOperandIndex() : 0,
                         Variable);
      setLoadStoreAlignment(Access, Variable->getAlign());
    }
  }

  Loop &L;
  Analyses &Facts;
  ScalarEvolution &Evolution;
  SCEVExpander Expander;
  SmallVector<Instruction *> Accesses;
  SmallMapVector<const SCEV *, Accumulator, 2> Accumulators;
  /// Pairs that must not overlap.
  SmallVector<std::pair<Span, Span>> Tests;
};

} // namespace

bool promoteAccumulators(Function &Body) {
  // Each change costs a new analysis, and adds a copy of a loop.
  constexpr unsigned MaxLoops = 8;
  auto Facts = std::make_unique<Analyses>(Body);
  SmallVector<BasicBlock *> Headers;
  for (const Loop *L : Facts->Loops.getLoopsInPreorder())
    if (L->isInnermost())
      Headers.push_back(L->getHeader());
  unsigned Changed = 0;
  for (BasicBlock *Header : Headers)
    if (Changed < MaxLoops && Promoter(*Facts->Loops.getLoopFor(Header), *Facts).run()) {
      ++Changed;
      Facts = std::make_unique<Analyses>(Body);
    }
  return Changed > 0;
}

} // namespace falx::compiler::cpu
