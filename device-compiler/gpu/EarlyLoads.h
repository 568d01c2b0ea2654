// Finds the loads that a GPU thread could make before it does anything else.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace falx::compiler::gpu {

/// Values have a depth: the number of loads of global memory, one after another, that it takes to
/// know them and that they are needed. A load is early if its depth is small, and nothing that the
/// thread does before it can change what it reads.
class EarlyLoads {
public:
  static constexpr unsigned MostDepth = 2;

  /// Takes loads in order for as long as together they read at most `MostBytes`.
  EarlyLoads(llvm::Function &Entry, unsigned MostBytes);

  llvm::ArrayRef<llvm::LoadInst *> loads() const { return Loads; }
  unsigned bytes() const { return Bytes; }
  /// More than MostDepth for a value that cannot be computed ahead of the kernel's effects.
  unsigned depthOf(const llvm::Value *Of) const;
  /// Each comes after its predecessors, but for those that close a loop.
  llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return Blocks; }

private:
  llvm::SmallVector<llvm::BasicBlock *> Blocks;
  llvm::SmallVector<llvm::LoadInst *> Loads;
  unsigned Bytes = 0;
  llvm::DenseMap<const llvm::Value *, unsigned> Depths;
};

} // namespace falx::compiler::gpu
