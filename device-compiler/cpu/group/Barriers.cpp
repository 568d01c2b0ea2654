// Makes the body return at each barrier, so that a later call can resume it there.
//
// Each barrier gets a number, and becomes a return of that number. A switch at the start of the
// body jumps to the code after the barrier that param::Resume names. Variables move from the stack
// to the gang's frame, which outlasts the call. A value that is needed after a barrier is restored
// there in one of three ways: it is computed again if that is cheap, kept once for the work-group
// if all gangs compute it alike, and otherwise saved in the frame.
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/cpu/group/Lockstep.h"
#include "device-compiler/cpu/plan/Divergence.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// Without barriers, variables stay on the stack unless they total more than this.
constexpr uint64_t MaxStackBytes = 32 * 1024;

/// The most instructions that each gang repeats, so as not to save a value.
constexpr int MaxRecomputeCost = 4;

using BlockSet = SmallPtrSet<BasicBlock *, 16>;

/// The blocks at whose start Definition is live, if it is needed at the start of those in Work.
BlockSet liveBlocks(const Instruction &Definition, SmallVector<BasicBlock *> Work) {
  BlockSet Live;
  while (!Work.empty()) {
    BasicBlock *Block = Work.pop_back_val();
    if (Block != Definition.getParent() && Live.insert(Block).second)
      append_range(Work, predecessors(Block));
  }
  return Live;
}

BasicBlock *blockOf(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  auto *Phi = dyn_cast<PHINode>(User);
  return Phi ? Phi->getIncomingBlock(U) : User->getParent();
}

/// Returns the values that all gangs of a work-group compute alike, and sets G.Convergent.
DenseSet<const Value *> compareGangs(Gang &G) {
  std::vector<Shape> Shapes(param::Count, Shape::uniform());
  std::fill(&Shapes[param::Local], &Shapes[param::Resume], Shape::varying());
  Shapes[param::After] = Shape::varying();
  const Divergence Flow(*G.Body, Shapes, 1, Divergence::Among::Gangs);
  DenseSet<const Value *> Uniform;
  G.Convergent = true;
  for (const Instruction &I : instructions(G.Body)) {
    if (Flow.shape(&I).isUniform())
      Uniform.insert(&I);
    if (teamOf(I) && Flow.isPartial(I.getParent()))
      G.Convergent = false;
  }
  return Uniform;
}

class Splitter {
public:
  Splitter(Gang &G, const DenseSet<const Value *> &Uniform)
      : G(G), Uniform(Uniform), Layout(G.Body->getDataLayout()), B(G.Body->getContext()) {}

  void run(bool AllPrivateInFrame) {
    isolateBarriers();
    placeVariables(AllPrivateInFrame || !Barriers.empty());
    findStops();
    if (!Barriers.empty()) {
      restoreLiveValues();
      placeSavedValues();
      rewire();
      repairUses();
    }
    G.FrameBytes = alignTo(G.FrameBytes, FrameAlignment);
    for (unsigned Parameter : {param::Saved, param::Before, param::After})
      G.Body->addParamAttr(Parameter, Attribute::NoAlias);
  }

private:
  struct Barrier {
    BasicBlock *Stop;
    /// Holds only what restores values.
    BasicBlock *Resume;
    DenseMap<Value *, Value *> Restored{0};
  };

  /// Ends a block at each barrier, and follows it with an empty block to resume at.
  void isolateBarriers() {
    BasicBlock &Entry = G.Body->getEntryBlock();
    for (Instruction &I : make_early_inc_range(Entry))
      if (isa<AllocaInst>(I) && isa<Constant>(I.getOperand(0)))
        Variables.push_back(cast<AllocaInst>(&I));
    First = &Entry;
    Dispatch = BasicBlock::Create(B.getContext(), "dispatch", G.Body, First);
    BranchInst::Create(First, Dispatch);
    for (AllocaInst *Variable : Variables)
      Variable->moveBefore(Dispatch->getTerminator()->getIterator());

    SmallVector<CallInst *> Calls[2];
    for (BasicBlock *Block : orderByLoops(*G.Body))
      for (Instruction &I : *Block)
        if (const std::optional<Team> Scope = teamOf(I))
          Calls[Scope == Team::WorkGroup].push_back(cast<CallInst>(&I));
    G.SubGroupBarriers = Calls[0].size();
    SmallVector<BasicBlock *> Resumes;
    for (CallInst *Call : concat<CallInst *>(Calls[0], Calls[1])) {
      assert(calledBuiltin(*Call) == Builtin::Barrier && "collectives are lowered by now");
      Resumes.push_back(Call->getParent()->splitBasicBlock(Call, "resume"));
      Resumes.back()->splitBasicBlock(Call->getNextNode());
      Call->eraseFromParent();
    }
    for (BasicBlock *Resume : Resumes)
      Barriers.push_back({Resume->getSinglePredecessor(), Resume});
  }

  uint64_t allocate(uint64_t Bytes, Align Alignment) {
    FrameAlignment = std::max(FrameAlignment, Alignment);
    const uint64_t Offset = alignTo(G.FrameBytes, Alignment);
    G.FrameBytes = Offset + Bytes;
    return Offset;
  }

  void placeVariables(bool InFrame) {
    uint64_t Total = 0;
    for (AllocaInst *Variable : Variables)
      Total += *Variable->getAllocationSize(Layout);
    if (!InFrame && Total <= MaxStackBytes)
      return;
    // A debugger finds the variables through this copy of the frame's address.
    B.SetInsertPoint(Dispatch->getTerminator());
    AllocaInst *Frame = G.Body->getSubprogram() ? B.variable(G.get(param::Private)) : nullptr;
    DIBuilder Debug(*G.Body->getParent());
    for (AllocaInst *Variable : Variables) {
      const uint64_t Offset = allocate(*Variable->getAllocationSize(Layout), Variable->getAlign());
      if (Frame)
        replaceDbgDeclare(Variable, Frame, Debug, DIExpression::DerefBefore, Offset);
      Variable->replaceAllUsesWith(B.offset(G.get(param::Private), Offset));
      Variable->eraseFromParent();
    }
  }

  void findStops() {
    DenseMap<BasicBlock *, unsigned> Numbers;
    for (const auto &[Index, Each] : enumerate(Barriers))
      Numbers[Each.Stop] = Index + 1;
    for (unsigned Region = Start; Region <= Barriers.size(); ++Region) {
      auto &Stops = G.Stops.emplace_back();
      BasicBlock *From = Region == Start ? First : Barriers[Region - 1].Resume;
      for (auto Block = df_begin(From); Block != df_end(From);) {
        if (const unsigned Number = Numbers.lookup(*Block)) {
          Stops.push_back(Number);
          Block.skipChildren();
          continue;
        }
        if (isa<ReturnInst>(Block->getTerminator()) && !is_contained(Stops, Finished))
          Stops.push_back(Finished);
        ++Block;
      }
    }
  }

  void restoreLiveValues() {
    DenseMap<const BasicBlock *, Barrier *> ResumedAt;
    for (Barrier &Each : Barriers)
      ResumedAt[Each.Resume] = &Each;
    for (Instruction &I : instructions(G.Body)) {
      if (I.getParent() == Dispatch)
        continue;
      SmallVector<BasicBlock *> Users;
      for (const Use &U : I.uses())
        if (blockOf(U) != I.getParent())
          Users.push_back(blockOf(U));
      if (Users.empty())
        continue;
      SmallVector<Barrier *> Crossed;
      for (const BasicBlock *Block : liveBlocks(I, Users))
        if (Barrier *Each = ResumedAt.lookup(Block))
          Crossed.push_back(Each);
      // They lie in one vector, so this is the order of their numbers.
      sort(Crossed);
      if (!Crossed.empty())
        Crossings[&I] = std::move(Crossed);
    }
    for (auto &[Definition, Crossed] : Crossings)
      for (Barrier *Each : Crossed)
        restore(Definition, *Each);
  }

  bool isAvailable(const Value *V) const {
    const auto *I = dyn_cast<Instruction>(V);
    return !I || I->getParent() == Dispatch;
  }

  bool isRepeatable(const Instruction &I) const {
    if (const auto *Load = dyn_cast<LoadInst>(&I)) {
      const Value *Object = getUnderlyingObject(Load->getPointerOperand());
      return Object == G.get(param::Argument) || Object == G.get(param::Grid);
    }
    return !isa<PHINode, FreezeInst, CallInst, AllocaInst>(I) && !I.mayReadOrWriteMemory() &&
           !I.isIntDivRem() && I.getOpcode() != Instruction::FDiv;
  }

  /// Whether V follows cheaply from parameters and shared values. A uniform instruction counts for
  /// little, since the optimiser will move it out of the loop over gangs.
  bool isCheap(const Value *V, int &Budget) const {
    constexpr int Unit = 8;
    if (isAvailable(V))
      return true;
    const auto &I = cast<Instruction>(*V);
    if (!isRepeatable(I))
      return Uniform.contains(V);
    Budget -= Uniform.contains(V) ? 1 : Unit;
    return Budget >= -MaxRecomputeCost * Unit &&
           all_of(I.operands(), [&](const Value *Operand) { return isCheap(Operand, Budget); });
  }

  Value *restore(Value *V, Barrier &At) {
    if (isAvailable(V))
      return V;
    if (Value *Known = At.Restored.lookup(V))
      return Known;
    auto *Definition = cast<Instruction>(V);
    Instruction *Copy = nullptr;
    if (int Budget = 0; isRepeatable(*Definition) && isCheap(V, Budget)) {
      Copy = Definition->clone();
      for (Use &Operand : Copy->operands())
        Operand = restore(Operand, At);
    } else {
      // placeSavedValues gives it an address.
      Copy = new LoadInst(V->getType(), PoisonValue::get(B.getPtrTy()), "", false,
                          alignmentOf(V->getType()));
      Reloads[Definition].push_back(cast<LoadInst>(Copy));
    }
    Copy->insertBefore(At.Resume->getTerminator()->getIterator());
    return At.Restored[V] = Copy;
  }

  Align alignmentOf(Type *Ty) const {
    return std::min(Layout.getABITypeAlign(Ty), Align(SharedAlignment));
  }

  /// Whether storing Other where it is defined would destroy the saved copy of V.
  bool clobbers(const Instruction &Other, Instruction &V) {
    SmallVector<BasicBlock *> Needed;
    for (LoadInst *Reload : Reloads[&V])
      Needed.push_back(Reload->getParent());
    const BlockSet Live = liveBlocks(V, Needed);
    return any_of(successors(Other.getParent()),
                  [&](const BasicBlock *Next) { return Live.contains(Next); });
  }

  /// A phi takes the place of one of its inputs if it can. Going round a loop then copies nothing.
  uint64_t placeInFrame(Instruction &V) {
    const auto Feeds = [](Instruction *From, Instruction *To) {
      return isa<PHINode>(To) && is_contained(To->operands(), From);
    };
    for (auto &[Offset, Tenants] : Places) {
      const auto Related = [&](Instruction *T) { return Feeds(T, &V) || Feeds(&V, T); };
      const auto Conflicts = [&](Instruction *T) { return clobbers(*T, V) || clobbers(V, *T); };
      if (any_of(Tenants, Related) && none_of(Tenants, Conflicts)) {
        Tenants.push_back(&V);
        return Offset;
      }
    }
    const uint64_t Offset =
        allocate(Layout.getTypeAllocSize(V.getType()), alignmentOf(V.getType()));
    Places.push_back({Offset, {&V}});
    return Offset;
  }

  void placeSavedValues() {
    for (auto &[V, Loads] : Reloads) {
      const bool Shared = Uniform.contains(V);
      const uint64_t Offset = Shared ? G.share(Team::WorkGroup, V->getType()) : placeInFrame(*V);
      B.SetInsertPoint(*V->getInsertionPointAfterDef());
      B.CreateAlignedStore(V, B.offset(G.get(Shared ? param::After : param::Saved), Offset),
                           alignmentOf(V->getType()));
      for (LoadInst *Load : Loads) {
        B.SetInsertPoint(Load);
        Load->setOperand(0, B.offset(G.get(Shared ? param::Before : param::Saved), Offset));
      }
    }
  }

  void rewire() {
    Dispatch->getTerminator()->eraseFromParent();
    SwitchInst *Switch = SwitchInst::Create(G.get(param::Resume), First, Barriers.size(), Dispatch);
    for (const auto &[Index, Each] : enumerate(Barriers)) {
      Instruction *Jump = Each.Stop->getTerminator();
      B.SetInsertPoint(Jump);
      B.CreateRet(B.getInt32(Index + 1));
      Jump->eraseFromParent();
      Switch->addCase(B.getInt32(Index + 1), Each.Resume);
    }
  }

  /// Makes each use of a restored value take the original or a restored copy, whichever reaches it.
  void repairUses() {
    for (auto &[Definition, Crossed] : Crossings) {
      SSAUpdater Updater;
      Updater.Initialize(Definition->getType(), Definition->getName());
      Updater.AddAvailableValue(Definition->getParent(), Definition);
      for (Barrier *Each : Crossed)
        Updater.AddAvailableValue(Each->Resume, Each->Restored[Definition]);
      for (Use &U : make_early_inc_range(Definition->uses()))
        if (blockOf(U) != Definition->getParent())
          Updater.RewriteUse(U);
      Updater.UpdateDebugValues(Definition);
    }
  }

  Gang &G;
  const DenseSet<const Value *> &Uniform;
  const DataLayout &Layout;
  Builder B;
  BasicBlock *Dispatch = nullptr, *First = nullptr;
  Align FrameAlignment;
  SmallVector<AllocaInst *> Variables;
  std::vector<Barrier> Barriers;
  /// The barriers across which each value is live.
  MapVector<Instruction *, SmallVector<Barrier *>> Crossings;
  MapVector<Instruction *, SmallVector<LoadInst *>> Reloads;
  /// Each place in the frame, and the saved values that use it.
  std::vector<std::pair<uint64_t, SmallVector<Instruction *>>> Places;
};

} // namespace

void splitAtBarriers(Gang &G, bool ShareUniform, bool AllPrivateInFrame) {
  const DenseSet<const Value *> Uniform =
      ShareUniform ? compareGangs(G) : DenseSet<const Value *>();
  Splitter(G, Uniform).run(AllPrivateInFrame);
}

} // namespace falx::compiler::cpu
