// Moves kernel IR from AMD's conventions to another target's.
#pragma once

#include "device-compiler/TargetCompiler.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace falx::compiler {

/// The address spaces of kernel IR.
enum AddressSpace : unsigned {
  GenericSpace = 0,
  GlobalSpace = 1,
  LocalSpace = 3,
  ConstantSpace = 4,
  PrivateSpace = 5,
};

/// Gives the module `Machine`'s triple and data layout, and renumbers every address space through
/// `NewSpace`. Entries get the C calling convention, and `Kernel::Entry` follows them. Atomic
/// scopes keep AMD's names.
void retarget(Unit &Work, const llvm::TargetMachine &Machine,
              llvm::function_ref<unsigned(unsigned)> NewSpace);

} // namespace falx::compiler
