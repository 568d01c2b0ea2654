#include "device-compiler/cpu/Versions.h"

#include "device-compiler/Passes.h"
#include "device-compiler/cpu/Math.h"
#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/cpu/common/GridReader.h"
#include "device-compiler/cpu/plan/Costs.h"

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
constexpr StringLiteral PrepareItem = "scalarizer<load-store>,lower-switch,unreachableblockelim";
constexpr StringLiteral PrepareLoops = "loop-simplify,lcssa";
constexpr StringLiteral SimplifyGang =
    "sroa<modify-cfg>,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,adce,simplifycfg";

bool hasBarriers(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) { return teamOf(I).has_value(); });
}

Gang version(unsigned Width, bool Partial = false) {
  Gang G;
  G.Width = Width;
  G.Partial = Partial;
  return G;
}

std::vector<Gang> planRange(Function &Body, Isa Level) {
  const unsigned Width = preferredWidth(Body, Level);
  const auto Flow = compareLanes(Body, version(Width).parameterShapes(), Width);
  if (!vectorsPay(*Flow, Level))
    return {version(1)};
  const Gang Full = version(wantsDoubleWidth(*Flow, Level) ? 2 * Width : Width);
  // Scalar code serves for the ends of a row if an item is quick. It would round maths otherwise.
  if (hasLoops(Body) || any_of(instructions(Body), hasVectorMath))
    return {Full, version(Width, /*Partial=*/true)};
  return {Full, version(1)};
}

std::vector<Gang> planNdRange(const Kernel &K, Function &Body, Isa Level) {
  const bool Tied =
      any_of(instructions(Body), [](const Instruction &I) { return teamOf(I) == Team::SubGroup; });
  const unsigned Width = Tied ? K.Facts.SubGroupSize : preferredWidth(Body, Level);
  const auto Pays = [&](bool SpansRows) {
    std::vector<Shape> Shapes = version(Width).parameterShapes();
    if (SpansRows)
      std::fill_n(&Shapes[param::Local], K.Traits.Dimensions, Shape::varying());
    return Tied || vectorsPay(*compareLanes(Body, Shapes, Width), Level);
  };
  if (K.Traits.GroupSize == std::array{1U, 1U, 1U} || !Pays(/*SpansRows=*/false))
    return {version(1)};
  const bool IsFlat = K.Traits.Dimensions == 1;
  const Gang Rest =
      IsFlat || Pays(/*SpansRows=*/true) ? version(Width, /*Partial=*/true) : version(1);
  constexpr unsigned Narrow = 8;
  if (const unsigned Row = K.Traits.GroupSize[0]) {
    if (!Tied && Row % Width == Narrow)
      return {version(Narrow)};
    return {Row % Width == 0 ? version(Width) : Rest};
  }
  if (!Tied && !IsFlat && Width > Narrow)
    return {version(Width), version(Narrow), Rest};
  return {version(Width), Rest};
}

bool canVectorise(Function &Body) {
  return isReducible(Body) && none_of(instructions(Body), [](const Instruction &I) {
           const auto *Variable = dyn_cast<AllocaInst>(&I);
           return (Variable && !Variable->isStaticAlloca()) ||
                  (I.isTerminator() &&
                   !isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(I));
         });
}

/// The lanes of a partial gang can lie in several rows.
void deriveLocalIds(const Gang &G, const KernelTraits &Traits) {
  Builder B(&*G.Body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const GridReader Grid(B, G.get(param::Grid), Traits.Dimensions, Traits.GroupSize);
  for (const auto &[Axis, Id] : enumerate(Grid.localIds(G.get(param::Linear))))
    G.get(param::Local + Axis)->replaceAllUsesWith(Id);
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

void build(Gang &G, const Kernel &K, const Item &One, TargetMachine &Machine, Isa Level) {
  G.Ordered = canSynchronise(*G.Body);
  lowerCollectives(G, K.Facts.SubGroupSize);
  DenseSet<const Value *> Uniform;
  if (G.Width > 1) {
    if (G.Partial && K.Traits.Kind == FALX_KERNEL_ND_RANGE)
      deriveLocalIds(G, K.Traits);
    spreadPrivateMemory(G);
    runPasses(*G.Body, PrepareLoops, Machine);
    vectorise(G, Level);
    runPasses(*G.Body, SimplifyGang, Machine);
    if (hasBarriers(*G.Body) && isReducible(*G.Body)) {
      runPasses(*G.Body, PrepareLoops, Machine);
      Uniform = compareGangs(G);
    }
  }
  splitAtBarriers(G, Uniform, One.InspectsPointers);
  lowerScalarMath(*G.Body);
  lowerLocalAtomics(*G.Body);
}

} // namespace

std::vector<Gang> makeVersions(const Kernel &K, const Item &One, TargetMachine &Machine, Isa Level,
                               bool Optimise) {
  Function &Body = *One.Body;
  std::vector<Gang> Versions{version(1)};
  if (Optimise && K.Traits.Kind != FALX_KERNEL_SINGLE_TASK) {
    runPasses(Body, SimplifyItem, Machine);
    if (hasLoops(Body))
      runPasses(Body, SimplifyLoops, Machine);
    if (canVectorise(Body)) {
      runPasses(Body, PrepareLoops, Machine);
      Versions =
          K.Traits.Kind == FALX_KERNEL_RANGE ? planRange(Body, Level) : planNdRange(K, Body, Level);
    }
    if (Versions[0].Width > 1)
      runPasses(Body, PrepareItem, Machine);
  }
  narrowLocalAtomics(Body);
  for (Gang &G : Versions) {
    ValueToValueMapTy Map;
    G.Body = &G == &Versions.back() ? &Body : CloneFunction(&Body, Map);
    build(G, K, One, Machine, Level);
  }
  return Versions;
}

} // namespace falx::compiler::cpu
