// Walks through each block, and sorts the accesses that would be gathers or scatters into families,
// whose addresses are a constant distance apart. A load joins a family only if nothing since the
// family's first load may have written to it. A family of stores ends at the first instruction that
// may touch one of them. Each run of neighbours in a family is then a bundle.
#include "device-compiler/cpu/plan/Bundles.h"

#include "device-compiler/cpu/common/Analyses.h"
#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/cpu/plan/Accesses.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"

#include <list>
#include <map>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// These bound the search, so that its time grows only in step with a block's size.
constexpr size_t MaxFamilies = 16, MaxMembers = 32, MaxWritesPassed = 32;

int64_t bytesOf(const Instruction &Access) {
  return Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
}

bool isCandidate(const Instruction &I, const Divergence &Flow, Isa Level) {
  return isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile() && !isLanesOwn(I) &&
         isPackable(getLoadStoreType(&I)) && bytesOf(I) >= 4 &&
         !vectorStep(I, Flow.shape(getLoadStorePointerOperand(&I)), /*Masked=*/false, Level);
}

struct Family {
  Instruction *First;
  /// By distance in bytes from First.
  std::map<int64_t, Instruction *> Members;
  /// For loads, the instructions since First that write to memory.
  SmallVector<Instruction *> WritesPassed;

  bool hasStores() const { return isa<StoreInst>(First); }
};

class FamilyFinder {
public:
  FamilyFinder(Analyses &Facts, std::deque<Bundle> &Found) : Facts(Facts), Found(Found) {}
  ~FamilyFinder() {
    end([](const Family &) { return true; });
  }

  void visit(Instruction &I, bool IsCandidate) {
    end([&](const Family &Each) { return Each.hasStores() && touches(I, Each); });
    if (I.mayWriteToMemory())
      for (Family &Each : Open)
        if (!Each.hasStores())
          Each.WritesPassed.push_back(&I);
    end([&](const Family &Each) {
      return Each.Members.size() == MaxMembers || Each.WritesPassed.size() > MaxWritesPassed ||
             (Open.size() > MaxFamilies && &Each == &Open.front());
    });
    if (IsCandidate && none_of(reverse(Open), [&](Family &Each) { return join(I, Each); }))
      Open.push_back({&I, {{0, &I}}, {}});
  }

private:
  bool touches(Instruction &I, const Family &Stores) {
    return any_of(make_second_range(Stores.Members), [&](Instruction *Store) {
      return isModOrRefSet(Facts.Aliases.getModRefInfo(&I, MemoryLocation::get(Store)));
    });
  }

  bool join(Instruction &I, Family &Others) {
    if (I.getOpcode() != Others.First->getOpcode() || bytesOf(I) != bytesOf(*Others.First))
      return false;
    const std::optional<APInt> Distance = Facts.Evolution.computeConstantDifference(
        Facts.Evolution.getSCEV(getLoadStorePointerOperand(&I)),
        Facts.Evolution.getSCEV(getLoadStorePointerOperand(Others.First)));
    const auto Overwrites = [&](Instruction *Write) {
      return isModSet(Facts.Aliases.getModRefInfo(Write, MemoryLocation::get(&I)));
    };
    return Distance && Distance->srem(bytesOf(I)) == 0 &&
           none_of(Others.WritesPassed, Overwrites) &&
           Others.Members.try_emplace(Distance->getSExtValue(), &I).second;
  }

  void end(function_ref<bool(const Family &)> Ends) {
    bool EndedStores = false;
    Open.remove_if([&](const Family &Each) {
      if (!Ends(Each))
        return false;
      cutIntoBundles(Each);
      EndedStores |= Each.hasStores();
      return true;
    });
    // Those stores are put off, and no later load may be brought ahead of their new place.
    if (EndedStores)
      end([](const Family &Each) { return !Each.hasStores(); });
  }

  void cutIntoBundles(const Family &Whole) {
    Bundle Run;
    for (const auto &[Distance, Member] : Whole.Members) {
      Run.Members.push_back(Member);
      if (!Run.Leader || Run.Leader->comesBefore(Member) == Whole.hasStores())
        Run.Leader = Member;
      if (Whole.Members.contains(Distance + bytesOf(*Member)))
        continue;
      if (Run.Members.size() > 1)
        Found.push_back(Run);
      Run = {};
    }
  }

  Analyses &Facts;
  std::deque<Bundle> &Found;
  std::list<Family> Open;
};

/// Whether the loop is small, only reads memory, and carries a floating-point number.
bool isShortSum(const Loop &L) {
  constexpr size_t MaxSize = 32;
  const BasicBlock &Block = *L.getHeader();
  return L.getNumBlocks() == 1 && Block.size() <= MaxSize &&
         none_of(Block, [](const Instruction &I) { return I.mayWriteToMemory(); }) &&
         any_of(Block.phis(),
                [](const PHINode &Phi) { return Phi.getType()->isFloatingPointTy(); });
}

bool stepsByOneElement(LoadInst &Load, Analyses &Facts) {
  ScalarEvolution &Evolution = Facts.Evolution;
  const Loop *L = Facts.Loops.getLoopFor(Load.getParent());
  const auto *Steps = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Load.getPointerOperand()));
  if (!Steps || Steps->getLoop() != L || !Evolution.hasLoopInvariantBackedgeTakenCount(L))
    return false;
  const auto *Step = dyn_cast<SCEVConstant>(Steps->getStepRecurrence(Evolution));
  return Step && Step->getAPInt() == bytesOf(Load);
}

} // namespace

Bundles::Bundles(const Divergence &Flow, Isa Level) {
  Function &F = *Flow.order().front()->getParent();
  const auto IsCandidate = [&](const Instruction &I) { return isCandidate(I, Flow, Level); };
  if (none_of(instructions(F), IsCandidate))
    return;
  Analyses Facts(F);
  for (BasicBlock *Block : Flow.order()) {
    FamilyFinder Finder(Facts, All);
    for (Instruction &I : *Block)
      if (I.mayReadOrWriteMemory())
        Finder.visit(I, IsCandidate(I));
  }
  for (const Bundle &Each : All)
    for (const Instruction *Member : Each.Members)
      ByMember[Member] = &Each;

  for (const Loop *L : Flow.loops().getLoopsInPreorder())
    if (!Flow.isDivergent(*L) && isShortSum(*L))
      for (Instruction &I : *L->getHeader())
        if (IsCandidate(I) && stepsByOneElement(cast<LoadInst>(I), Facts))
          RowLoads.insert(&I);
}

} // namespace falx::compiler::cpu
