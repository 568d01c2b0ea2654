// Asks LLVM to unroll the loops in which each work-item walks along a row of its own, as in
// `sum += a[i][k] * x[k]`. One turn's load would be a gather, but those of several make a bundle.
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/plan/Bundles.h"

#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace falx::compiler::cpu {

bool markRowsForUnrolling(const Gang &G, Function &Body, Isa Level) {
  constexpr unsigned Turns = 8;
  const auto Flow = compareLanes(Body, G.parameterShapes(), G.Width);
  const Bundles Found(*Flow, Level);
  bool Marked = false;
  for (Loop *L : Flow->loops().getLoopsInPreorder())
    if (any_of(*L->getHeader(), [&](const Instruction &I) { return Found.walksAlongRow(I); })) {
      addStringMetadataToLoop(L, "llvm.loop.unroll.count", Turns);
      Marked = true;
    }
  return Marked;
}

} // namespace falx::compiler::cpu
