// The steps from kernel IR to a GPU entry that AMD and NVIDIA share.
#pragma once

#include "device-compiler/TargetCompiler.h"

#include "llvm/IR/Intrinsics.h"

namespace falx::compiler::gpu {

struct Vendor {
  /// Bitcode that defines the builtins which do not depend on the launch.
  llvm::StringRef Library;
  /// By axis.
  std::array<llvm::Intrinsic::ID, 3> ThreadId, BlockId;
  /// The maths intrinsics that the code generator lowers within SYCL's accuracy for floats alone.
  /// Those that every GPU has, such as floor and sqrt, need no mention.
  llvm::ArrayRef<llvm::Intrinsic::ID> FloatIntrinsics;
};

/// Lowers every builtin and maths function, and gives each kernel the entry that format/Launch.h
/// describes. The caller has set each kernel's Facts.SubGroupSize. The module keeps the address
/// spaces of kernel IR.
llvm::Error lower(Unit &Work, const Vendor &Gpu);

/// The most threads that a block of this kernel can have.
unsigned maxGroupItems(const KernelTraits &Traits);

/// Replaces maths operations with what `Gpu` has, its library defines, or else libclc does.
llvm::Error lowerMaths(llvm::Module &M, const Vendor &Gpu);

/// Replaces the entry of a flattened kernel, and the builtins that depend on the launch.
void buildEntry(Kernel &K, const Vendor &Gpu);

/// Adds a faster copy of an nd-range entry that reads along the rows of a local accessor.
void specializeForAlignedRows(llvm::Function &Entry);

} // namespace falx::compiler::gpu
