// Chooses the versions of a kernel to compile.
//
// The quickest code is for full gangs: work-items of one row, with every lane active. Not every
// launch divides into those, so most kernels get a second version for the rest, which is either
// partial gangs or one work-item at a time. A kernel stays scalar altogether if vectors would be
// slower, or if its lanes could wait for each other.
#include "device-compiler/cpu/Math.h"
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/cpu/plan/Costs.h"
#include "device-compiler/cpu/plan/Waiting.h"

#include "llvm/IR/InstIterator.h"

#include <falx/records.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

Gang full(unsigned Width) {
  Gang G;
  G.Width = Width;
  return G;
}

Gang partial(unsigned Width) {
  Gang G = full(Width);
  G.Partial = true;
  return G;
}

Gang scalar() { return full(1); }

std::vector<Gang> planRange(Function &Body, Isa Level) {
  const unsigned Width = preferredWidth(Body, Level);
  const auto Flow = compareLanes(Body, full(Width).parameterShapes(), Width);
  if (!vectorsPay(*Flow, Level) || lanesMayWaitForEachOther(*Flow))
    return {scalar()};
  const Gang Middle = full(wantsDoubleWidth(*Flow, Level) ? 2 * Width : Width);
  // Scalar code does for the ends of a row, unless an item is slow, or calls a maths function whose
  // scalar and vector forms would round differently.
  constexpr int MuchArithmetic = 32;
  const auto IsArithmetic = [](const Instruction &I) { return isa<FPMathOperator>(I); };
  if (hasLoops(Body) || count_if(instructions(Body), IsArithmetic) >= MuchArithmetic ||
      any_of(instructions(Body), hasVectorMath))
    return {Middle, partial(Width)};
  return {Middle, scalar()};
}

std::vector<Gang> planNdRange(const Kernel &K, Function &Body, Isa Level) {
  // Operations on a sub-group are cheap only if the gang is exactly that sub-group.
  const bool IsSubGroup =
      any_of(instructions(Body), [](const Instruction &I) { return teamOf(I) == Team::SubGroup; });
  const unsigned Width = IsSubGroup ? K.Facts.SubGroupSize : preferredWidth(Body, Level);
  const auto SuitsVectors = [&](bool SpansRows) {
    std::vector<Shape> Shapes = full(Width).parameterShapes();
    if (SpansRows)
      std::fill_n(&Shapes[param::Local], K.Traits.Dimensions, Shape::varying());
    const auto Flow = compareLanes(Body, Shapes, Width);
    return (IsSubGroup || vectorsPay(*Flow, Level)) && !lanesMayWaitForEachOther(*Flow);
  };
  if (K.Traits.GroupSize == std::array{1U, 1U, 1U} || !SuitsVectors(/*SpansRows=*/false))
    return {scalar()};
  const bool IsOneRow = K.Traits.Dimensions == 1;
  const Gang Rest = IsOneRow || SuitsVectors(/*SpansRows=*/true) ? partial(Width) : scalar();
  // This serves work-groups such as 8 by 8.
  constexpr unsigned Narrow = 8;
  if (const unsigned Row = K.Traits.GroupSize[0]) {
    if (!IsSubGroup && Row % Width == Narrow)
      return {full(Narrow)};
    return {Row % Width == 0 ? full(Width) : Rest};
  }
  if (!IsSubGroup && !IsOneRow && Width > Narrow)
    return {full(Width), full(Narrow), Rest};
  return {full(Width), Rest};
}

} // namespace

std::optional<Gang> planItemLoop(Function &Turn, Isa Level) {
  const Gang G = full(preferredWidth(Turn, Level));
  const auto Flow = compareLanes(Turn, G.parameterShapes(), G.Width);
  return vectorsPay(*Flow, Level) && !lanesMayWaitForEachOther(*Flow) ? std::optional(G)
                                                                      : std::nullopt;
}

std::vector<Gang> planVersions(const Kernel &K, Function &Body, Isa Level) {
  assert(K.Traits.Kind != FALX_KERNEL_SINGLE_TASK && "one work-item makes no gang");
  return K.Traits.Kind == FALX_KERNEL_RANGE ? planRange(Body, Level) : planNdRange(K, Body, Level);
}

} // namespace falx::compiler::cpu
