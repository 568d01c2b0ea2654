// Tells the optimiser which accesses of a GPU entry cannot touch the same memory.
#pragma once

#include "device-compiler/gpu/Parameters.h"

#include <map>

namespace falx::compiler::gpu {

/// Pointers among an entry's parameters that are known to point into separate allocations.
class Allocations {
public:
  /// Each allocation has its own `Number`.
  void add(Position Pointer, uint64_t Number) { NumberOf[Pointer] = Number; }

  /// Gives an access through those pointers the alias scopes of its allocations. Returns whether it
  /// lacked them.
  bool annotate(llvm::Instruction &Access);

private:
  void makeScopes(llvm::LLVMContext &Context);

  std::map<Position, uint64_t> NumberOf;
  llvm::MDNode *Domain = nullptr;
  std::map<uint64_t, llvm::MDNode *> ScopeOf;
};

bool mayWriteGlobalMemory(const llvm::Instruction &I);

/// Marks as invariant the loads of global memory that nothing writes while the kernel runs, going
/// by `restrict` and by Allocations. A code generator may then move them ahead of any store.
void markUnwrittenLoads(llvm::Function &Entry);

} // namespace falx::compiler::gpu
