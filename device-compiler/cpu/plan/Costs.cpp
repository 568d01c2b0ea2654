// Estimates whether vector code pays, and how wide it should be.
//
// Each instruction has two rough costs in cycles for a work-item: run alone, and run in a gang. The
// costs are added up over the body, with those in loops counted several times.
#include "device-compiler/cpu/plan/Costs.h"

#include "device-compiler/cpu/Math.h"
#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/cpu/plan/Accesses.h"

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

Cost accessCost(const Instruction &I, const Divergence &Flow, Isa Level) {
  Type *Ty = getLoadStoreType(&I);
  const std::optional<int64_t> Step = stepOf(I, Flow, Level);
  return {2 * Simple, Step ? laneShare(Ty, Level) * static_cast<double>(std::abs(*Step) + 1)
                           : elementsOf(Ty) * LaneAccess};
}

Cost costOf(const Instruction &I, const Divergence &Flow, Isa Level) {
  const double Share = laneShare(I.getType(), Level);
  if (isa<LoadInst, StoreInst>(I))
    return accessCost(I, Flow, Level);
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
  size_t Carried = 0;
  for (const Loop *L : Flow.loops().getLoopsInPreorder())
    Carried += count_if(L->getHeader()->phis(),
                        [&](const PHINode &Phi) { return !Flow.shape(&Phi).Affine; });
  return Carried <= MaxCarried &&
         (Carried > 0 || HasPolynomials || any_of(instructions(Body), hasVectorMath));
}

bool vectorsPay(const Divergence &Flow, Isa Level) {
  Cost Total;
  unsigned LaneAccesses = 0;
  for (const BasicBlock *Block : Flow.order()) {
    const Loop *L = Flow.loops().getLoopFor(Block);
    const double Weight = std::pow(Iterations, Flow.loops().getLoopDepth(Block));
    // Lanes that have left a loop wait for the others.
    const double Idling = L && Flow.isDivergent(*L) ? 2 : 1;
    for (const Instruction &I : *Block) {
      // This is computed once, outside the loop over work-items, in either form.
      if (!L && Flow.shape(&I).isUniform() && !teamOf(I))
        continue;
      const Cost Each = costOf(I, Flow, Level);
      LaneAccesses += isa<LoadInst, StoreInst>(I) && !stepOf(I, Flow, Level);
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
