// Takes a kernel from the code of one work-item to that of each version's gang.
//
// The work-item's code is simplified and planned once. Each version then gets a copy, which goes
// through the steps of vectorise/ and group/.
#include "device-compiler/cpu/Versions.h"

#include "device-compiler/Passes.h"
#include "device-compiler/cpu/Math.h"
#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/cpu/common/GridReader.h"
#include "device-compiler/cpu/group/Lockstep.h"
#include "device-compiler/cpu/plan/Divergence.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <falx/records.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// Leaves out the passes that copy code along paths, since masks pay for every copy.
constexpr StringLiteral SimplifyItem =
    "sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";
constexpr StringLiteral SimplifyLoops =
    "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm<allowspeculation>),simplifycfg,"
    "instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion,loop-unroll-full),"
    "sroa<modify-cfg>,gvn<no-pre>,instcombine<no-verify-fixpoint>,dse,adce,"
    "simplifycfg<hoist-common-insts>";
constexpr StringLiteral SimplifyAccumulators =
    "sroa<modify-cfg>,early-cse<memssa>,loop-mssa(licm<allowspeculation>),"
    "instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion),adce,simplifycfg";
constexpr StringLiteral UnrollMarkedLoops =
    "loop-unroll<O2;no-partial;no-runtime;no-peeling;no-upperbound>,early-cse,simplifycfg";
constexpr StringLiteral PrepareItem = "scalarizer<load-store>,lower-switch,unreachableblockelim";
constexpr StringLiteral PrepareLoops = "loop-simplify,lcssa";
constexpr StringLiteral SimplifyGang =
    "sroa<modify-cfg>,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,adce,simplifycfg";

bool hasBarriers(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) { return teamOf(I).has_value(); });
}

bool canVectorise(Function &Body) {
  return isReducible(Body) && none_of(instructions(Body), [](const Instruction &I) {
           const auto *Variable = dyn_cast<AllocaInst>(&I);
           return (Variable && !Variable->isStaticAlloca()) ||
                  (I.isTerminator() &&
                   !isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(I));
         });
}

/// The lanes of a partial gang can lie in several rows, so each finds its ids from its linear one.
/// Written as a division, that is guarded, and a gang within one row still has consecutive ids.
void deriveLocalIds(Gang &G, const KernelTraits &Traits) {
  Builder B(&*G.Body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const GridReader Grid(B, G.get(param::Grid), Traits.Dimensions, Traits.GroupSize);
  Value *Rest = G.get(param::Linear);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const bool IsLast =
        Axis + 1 >= Traits.Dimensions ||
        all_of(drop_begin(Traits.GroupSize, Axis + 1), [](unsigned Size) { return Size == 1; });
    G.get(param::Local + Axis)
        ->replaceAllUsesWith(IsLast ? Rest : B.CreateURem(Rest, Grid.groupSize(Axis)));
    G.SpansRows |= !IsLast;
    Rest = IsLast ? B.getInt32(0) : B.CreateUDiv(Rest, Grid.groupSize(Axis));
  }
}

/// Readies the code of one work-item for gangs like G.
void prepareItem(const Gang &G, Function &Body, TargetMachine &Machine, Isa Level) {
  if (hasLoops(Body) && markRowsForUnrolling(G, Body, Level))
    runPasses(Body, UnrollMarkedLoops, Machine);
  runPasses(Body, PrepareItem, Machine);
}

void widen(Gang &G, TargetMachine &Machine, Isa Level) {
  spreadPrivateMemory(G);
  runPasses(*G.Body, PrepareLoops, Machine);
  vectorise(G, Level);
  runPasses(*G.Body, SimplifyGang, Machine);
}

std::optional<Gang> widenItemLoop(Function &Turn, TargetMachine &Machine, Isa Level) {
  runPasses(Turn, PrepareLoops, Machine);
  std::optional<Gang> G = planItemLoop(Turn, Level);
  if (G) {
    G->Body = &Turn;
    prepareItem(*G, Turn, Machine, Level);
    widen(*G, Machine, Level);
  }
  return G;
}

void build(Gang &G, const Kernel &K, const Item &One, TargetMachine &Machine, Isa Level,
           bool Optimise) {
  G.Ordered = canSynchronise(*G.Body);
  if (G.Width == 1 && One.SplitsSubGroups)
    keepInLockstep(*G.Body);
  lowerCollectives(G, K.Facts.SubGroupSize);
  if (G.Width > 1) {
    if (G.Partial && K.Traits.Kind == FALX_KERNEL_ND_RANGE)
      deriveLocalIds(G, K.Traits);
    widen(G, Machine, Level);
  }
  for (Instruction &I : make_early_inc_range(instructions(G.Body)))
    if (isAllLanes(I))
      replaceCall(cast<CallInst>(I), I.getOperand(0));
  const bool ShareUniform = G.Width > 1 && hasBarriers(*G.Body) && isReducible(*G.Body);
  if (ShareUniform)
    runPasses(*G.Body, PrepareLoops, Machine);
  splitAtBarriers(G, ShareUniform, One.InspectsPointers);
  lowerScalarMath(*G.Body);
  lowerLocalAtomics(*G.Body);
  if (Optimise)
    separateRegions(G);
}

} // namespace

std::vector<Gang> makeVersions(const Kernel &K, const Item &One, TargetMachine &Machine, Isa Level,
                               bool Optimise) {
  Function &Body = *One.Body;
  std::vector<Gang> Versions(1);
  if (Optimise && K.Traits.Kind != FALX_KERNEL_SINGLE_TASK) {
    runPasses(Body, SimplifyItem, Machine);
    if (hasLoops(Body)) {
      runPasses(Body, (SimplifyLoops + "," + PrepareLoops).str(), Machine);
      if (promoteAccumulators(Body))
        runPasses(Body, SimplifyAccumulators, Machine);
    }
    if (canVectorise(Body)) {
      runPasses(Body, PrepareLoops, Machine);
      Versions = planVersions(K, Body, Level);
      if (Versions[0].Width == 1)
        runItemLoopsInGangs(Body,
                            [&](Function &Turn) { return widenItemLoop(Turn, Machine, Level); });
    }
    if (Versions[0].Width > 1)
      prepareItem(Versions[0], Body, Machine, Level);
  }
  dropItemLoopMarks(Body);
  narrowLocalAtomics(Body);
  for (Gang &G : Versions) {
    ValueToValueMapTy Map;
    G.Body = &G == &Versions.back() ? &Body : CloneFunction(&Body, Map);
    build(G, K, One, Machine, Level, Optimise);
  }
  return Versions;
}

} // namespace falx::compiler::cpu
