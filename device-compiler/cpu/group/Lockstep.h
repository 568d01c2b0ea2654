// Lets scalar code make collectives that only some work-items of a sub-group reach.
#pragma once

#include "llvm/IR/Function.h"

#include <vector>

namespace falx::compiler::cpu {

/// Adds the sub-group barriers that keep the work-items of a scalar body in step, as a gang's lanes
/// are. This runs before lowerCollectives.
void keepInLockstep(llvm::Function &Body);

/// The reachable blocks in reverse post-order, with all of a loop before the blocks that follow it.
/// Barriers are numbered in this order.
std::vector<llvm::BasicBlock *> orderByLoops(llvm::Function &F);

} // namespace falx::compiler::cpu
