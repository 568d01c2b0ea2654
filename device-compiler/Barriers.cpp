#include "device-compiler/Barriers.h"

#include "device-compiler/Builtins.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace falx::compiler {

bool isConvergent(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->isConvergent();
}

void makeBarriersOpaque(Function &F) {
  for (Instruction &I : instructions(F))
    if (factsOf(calledBuiltin(I)).CalledBy != Callers::AnyItem || I.isAtomic())
      I.setAAMetadata(AAMDNodes());
}

} // namespace falx::compiler
