// LLVM's analyses of one function, for the steps that reason about addresses.
#pragma once

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

namespace falx::compiler::cpu {

/// They hold until the function's blocks change.
class Analyses {
  llvm::TargetLibraryInfoImpl KnownFunctions;
  llvm::TargetLibraryInfo Library{KnownFunctions};
  llvm::AssumptionCache Assumptions;

public:
  explicit Analyses(llvm::Function &F)
      : KnownFunctions(F.getParent()->getTargetTriple()), Assumptions(F), Dominators(F),
        Evolution(F, Library, Assumptions, Dominators, Loops),
        ByAddress(F.getDataLayout(), F, Library, Assumptions, &Dominators) {
    Aliases.addAAResult(ByAddress);
    Aliases.addAAResult(ByType);
    Aliases.addAAResult(ByRestrict);
  }

  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops{Dominators};
  /// How values change from one turn of a loop to the next.
  llvm::ScalarEvolution Evolution;
  llvm::AAResults Aliases{Library};

private:
  llvm::BasicAAResult ByAddress;
  llvm::TypeBasedAAResult ByType{/*UsingTypeSanitizer=*/false};
  llvm::ScopedNoAliasAAResult ByRestrict;
};

} // namespace falx::compiler::cpu
