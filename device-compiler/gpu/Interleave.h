// Runs several items of a streaming range kernel in each thread.
//
// A thread that loads only a few bytes and then ends cannot keep a GPU's memory busy. The items of
// a range kernel are independent, so the loads of several may all go ahead of their stores.
#pragma once

#include "device-compiler/TargetCompiler.h"

#include "llvm/IR/IRBuilder.h"

namespace falx::compiler::gpu {

/// More than 1 only for a kernel that this can simplify to a single basic block.
unsigned chooseItemsPerThread(Kernel &K);

/// Emits `Body` without its terminator once for each of the global `Ids`, an instruction at a
/// time.
void emitInLockstep(llvm::BasicBlock &Body, llvm::ArrayRef<llvm::Value *> Ids,
                    llvm::IRBuilder<> &Builder);

} // namespace falx::compiler::gpu
