// The steps from kernel IR to a GPU entry that AMD and NVIDIA share.
#pragma once

#include "device-compiler/Maths.h"
#include "device-compiler/TargetCompiler.h"

#include "llvm/IR/Intrinsics.h"

namespace llvm {
class IRBuilderBase;
class MDNode;
} // namespace llvm

namespace falx::compiler::gpu {

struct Vendor {
  /// Bitcode that defines the builtins which do not depend on the launch.
  llvm::StringRef Library;
  /// By axis.
  std::array<llvm::Intrinsic::ID, 3> ThreadId, BlockId;
  MathsInstructions Maths;
  /// Adds a barrier for the work-group.
  void (*AddBarrier)(llvm::IRBuilderBase &);
};

/// Lowers every builtin and maths function, and gives each kernel the entry that format/Launch.h
/// describes. The caller has set each kernel's Facts.SubGroupSize. The module keeps the address
/// spaces of kernel IR.
llvm::Error lower(Unit &Work, const Vendor &Gpu);

/// The most threads that a block of this kernel can have.
unsigned maxGroupItems(const KernelTraits &Traits);

/// Replaces the entry of a flattened kernel, and the builtins that depend on the launch.
void buildEntry(Kernel &K, const Vendor &Gpu);

/// The metadata for a loop with one such hint as "llvm.loop.unroll.full".
llvm::MDNode *loopHint(llvm::LLVMContext &Context, llvm::StringRef Name);

/// Turns each copy of a small struct from memory to memory into loads and stores.
void expandStructCopies(llvm::Function &Entry);

/// Makes local memory volatile in each tree reduction or scan that has no barrier, and gives all
/// volatile accesses to local memory its address space.
void keepLockstepExchanges(llvm::Function &Entry);

/// Adds a faster copy of an nd-range entry that reads along the rows of a local accessor.
void specializeForAlignedRows(llvm::Function &Entry);

} // namespace falx::compiler::gpu
