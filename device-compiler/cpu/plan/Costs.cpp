// Estimates whether vector code pays, and how wide it should be.
//
// Each instruction has two rough costs in cycles for a work-item: run alone, and run in a gang. The
// costs are added up over the body, with those in loops counted several times.
#include "device-compiler/cpu/plan/Costs.h"

#include "device-compiler/cpu/Math.h"
#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/cpu/plan/Accesses.h"
#include "device-compiler/cpu/plan/Bundles.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <cmath>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// Rough cycles for each work-item.
struct Cost {
  double Alone = 0, InGang = 0;
};

/// What a loop is taken to repeat.
constexpr double Iterations = 8;
/// A scalar instruction, of which a core runs several at once.
constexpr double Simple = 0.3;
/// Moving one lane's element between a vector and memory.
constexpr double LaneAccess = 1.7;

unsigned elementsOf(Type *Ty) {
  const auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() : 1;
}

/// A work-item's share of one vector instruction on this type.
double laneShare(Type *Ty, Isa Level) {
  const unsigned Bits = Ty->isPointerTy() ? 64 : std::max(Ty->getScalarSizeInBits(), 32U);
  return elementsOf(Ty) * Bits / (Level >= Isa::Avx2 ? 512.0 : 256.0);
}

/// Code under a mask usually has an unmasked copy as well, which most gangs run.
std::optional<int64_t> stepOf(const Instruction &Access, const Divergence &Flow, Isa Level) {
  return vectorStep(Access, Flow.shape(getLoadStorePointerOperand(&Access)), /*Masked=*/false,
                    Level);
}

/// How many moves of one lane's data the access stands for. Those of a bundle share theirs.
double laneMoves(const Instruction &Access, const Bundles &Bundled) {
  Type *Ty = getLoadStoreType(&Access);
  const double Bytes = Access.getDataLayout().getTypeStoreSize(Ty);
  if (Bundled.walksAlongRow(Access))
    return Bytes / BundlePieceBytes;
  if (const Bundle *Group = Bundled.of(Access))
    return std::max(Bytes / BundlePieceBytes, 1.0 / static_cast<double>(Group->Members.size()));
  return Ty->isVectorTy() && Ty->getScalarSizeInBits() >= 32 ? std::ceil(Bytes / BundlePieceBytes)
                                                             : elementsOf(Ty);
}

Cost accessCost(const Instruction &I, const Divergence &Flow, const Bundles &Bundled, Isa Level) {
  const std::optional<int64_t> Step = stepOf(I, Flow, Level);
  return {2 * Simple,
          Step ? laneShare(getLoadStoreType(&I), Level) * static_cast<double>(std::abs(*Step) + 1)
               : laneMoves(I, Bundled) * LaneAccess};
}

/// For anything but a load or a store.
Cost costOf(const Instruction &I, const Divergence &Flow, Isa Level) {
  const double Share = laneShare(I.getType(), Level);
  if (teamOf(I))
    return {20 * Simple, 1};
  if (hasVectorMath(I) || I.getOpcode() == Instruction::FRem)
    return {20, 30 * Share};
  if (I.mayReadOrWriteMemory() || (isa<CallInst>(I) && !isa<IntrinsicInst>(I)))
    return {0, LaneAccess};
  if (I.getOpcode() == Instruction::FDiv || (I.isIntDivRem() && !isa<Constant>(I.getOperand(1))))
    return {4, Flow.shape(&I).Affine ? 0 : 8 * Share};
  // A branch that depends on data is often mispredicted.
  if (I.isTerminator() && I.getNumSuccessors() > 1 && !Flow.shape(I.getOperand(0)).Affine)
    return {3, Share};
  // One work-item waits for each step of a sum, where a gang's lanes overlap.
  if (isa<PHINode>(I) && I.getType()->isFloatingPointTy() &&
      Flow.loops().isLoopHeader(I.getParent()))
    return {1, 0};
  if (isa<PHINode, GetElementPtrInst, ZExtInst, SExtInst, TruncInst, InsertElementInst,
          ExtractElementInst, ShuffleVectorInst>(I))
    return {};
  return {Simple, Flow.shape(&I).Affine ? 0 : Share};
}

/// The maths library is made of these. A program's own `a * b + c` is another intrinsic.
bool hasPolynomials(const Function &Body) {
  return hasNItemsOrMore(inst_begin(Body), inst_end(Body), 6, [](const Instruction &I) {
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call && Call->getIntrinsicID() == Intrinsic::fma;
  });
}

bool isMostlyDouble(const Function &Body) {
  int Lead = 0;
  for (const Instruction &I : instructions(Body))
    Lead += I.getType()->isDoubleTy() - I.getType()->isFloatTy();
  return Lead > 0;
}

/// Whether the block runs only when pointers overlap that seldom do. See item/Accumulators.cpp.
bool isFallback(const BasicBlock &Block, const Divergence &Flow) {
  const Loop *L = Flow.loops().getLoopFor(&Block);
  const BasicBlock *Choice = L ? L->getLoopPreheader()->getSinglePredecessor() : nullptr;
  const auto *Branch = Choice ? dyn_cast<BranchInst>(Choice->getTerminator()) : nullptr;
  return Branch && Branch->isConditional() && isAllLanes(*Branch->getCondition()) &&
         Branch->getSuccessor(1) == L->getLoopPreheader();
}

} // namespace

// Two registers of the commonest type hide latency. More than that spill in loops.
unsigned preferredWidth(const Function &Body, Isa Level) {
  return Level < Isa::Avx512 && isMostlyDouble(Body) && hasLoops(Body) ? 8 : 16;
}

bool wantsDoubleWidth(const Divergence &Flow, Isa Level) {
  constexpr size_t MaxCarried = 6;
  const Function &Body = *Flow.order().front()->getParent();
  // Inlined maths is long, but needs few registers.
  const bool HasPolynomials = hasPolynomials(Body);
  const size_t MaxSize = HasPolynomials ? 500 : 200;
  if (Level < Isa::Avx512 || isMostlyDouble(Body) || Body.getInstructionCount() > MaxSize)
    return false;
  // Each row is a stream for the cache to follow, and twice as many would not stay in it.
  const Bundles Bundled(Flow, Level);
  if (any_of(instructions(Body), [&](const Instruction &I) { return Bundled.walksAlongRow(I); }))
    return false;
  size_t Carried = 0;
  for (const Loop *L : Flow.loops().getLoopsInPreorder())
    if (!isFallback(*L->getHeader(), Flow))
      Carried += count_if(L->getHeader()->phis(),
                          [&](const PHINode &Phi) { return !Flow.shape(&Phi).Affine; });
  return Carried <= MaxCarried &&
         (Carried > 0 || HasPolynomials || any_of(instructions(Body), hasVectorMath));
}

bool vectorsPay(const Divergence &Flow, Isa Level) {
  Cost Total;
  double LaneAccesses = 0;
  const Bundles Bundled(Flow, Level);
  for (const BasicBlock *Block : Flow.order()) {
    if (isFallback(*Block, Flow))
      continue;
    const Loop *L = Flow.loops().getLoopFor(Block);
    const double Weight = std::pow(Iterations, Flow.loops().getLoopDepth(Block));
    // Lanes that have left a loop wait for the others.
    const double Idling = L && Flow.isDivergent(*L) ? 2 : 1;
    for (const Instruction &I : *Block) {
      // This is computed once, outside the loop over work-items, in either form.
      if (!L && Flow.shape(&I).isUniform() && !teamOf(I))
        continue;
      const bool IsAccess = isa<LoadInst, StoreInst>(I);
      const Cost Each = IsAccess ? accessCost(I, Flow, Bundled, Level) : costOf(I, Flow, Level);
      LaneAccesses += IsAccess && !stepOf(I, Flow, Level) ? laneMoves(I, Bundled) : 0;
      Total.Alone += Weight * Each.Alone;
      Total.InGang += Weight * Idling * Each.InGang;
    }
  }
  // Each such access becomes one for every lane. A great many make code that is slow to compile and
  // too large for the processor's caches, so the gain must then be clear.
  constexpr unsigned ManyLaneAccesses = 32;
  return Total.InGang * (LaneAccesses > ManyLaneAccesses ? 1.5 : 1) <= Total.Alone;
}

} // namespace falx::compiler::cpu
