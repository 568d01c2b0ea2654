// Gives every maths operation an implementation within SYCL's accuracy.
#pragma once

#include "device-compiler/TargetCompiler.h"

#include "llvm/IR/Intrinsics.h"

namespace falx::compiler {

/// What a target can do without the device library.
struct MathsInstructions {
  /// The intrinsics that the code generator lowers well, and within SYCL's accuracy, for one type
  /// alone. Those that every target has, such as floor, need no mention.
  llvm::ArrayRef<llvm::Intrinsic::ID> FloatIntrinsics = {}, HalfIntrinsics = {};
  /// Whether the native functions are instructions, which then serve halves and -ffast-math.
  bool HasApproximations = false;
};

/// An operation arrives as a call to the C library, as an LLVM intrinsic, or as `frem`. It leaves
/// as instructions that the target has, or as a call of library/maths, which the caller then links.
void lowerMaths(Unit &Work, const MathsInstructions &Target);

} // namespace falx::compiler
