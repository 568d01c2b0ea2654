// The arithmetic of collectives and of atomics that a gang combines.
#pragma once

#include "device-compiler/cpu/common/Builder.h"
#include "device-compiler/cpu/common/Gang.h"

namespace falx::compiler::cpu {

/// A combiner, with what it needs to know about its operands.
struct Operation {
  Combiner Op;
  bool Signed;

  static Operation of(const llvm::CallInst &Collective);
  llvm::Constant *identity(llvm::Type *Ty) const;
  llvm::Value *apply(Builder &B, llvm::Value *X, llvm::Value *Y) const;
  /// Combines the elements of a vector.
  llvm::Value *reduce(Builder &B, llvm::Value *Vector) const;
  llvm::Value *inclusiveScan(Builder &B, llvm::Value *Vector) const;
};

/// Moves each element up by one place, and fills the gap from the constant vector Fill.
llvm::Value *shiftUp(Builder &B, llvm::Value *Vector, llvm::Constant *Fill);

} // namespace falx::compiler::cpu
