// Follows a pointer back to where it came from.
#pragma once

#include "llvm/Analysis/ValueTracking.h"

namespace falx::compiler {

/// All that `Pointer` may be derived from, such as variables and loaded pointers, however far back.
inline llvm::SmallVector<const llvm::Value *, 4> objectsBehind(const llvm::Value *Pointer) {
  llvm::SmallVector<const llvm::Value *, 4> Objects;
  llvm::getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return Objects;
}

} // namespace falx::compiler
