// Mathematical functions. Optimised code inlines the device library's, which need fused
// multiply-add. Other code calls glibc's libm for one work-item, and its libmvec for a gang.
#pragma once

#include "device-compiler/TargetCompiler.h"
#include "device-compiler/cpu/common/Builder.h"
#include "device-compiler/cpu/common/Isa.h"

namespace falx::compiler::cpu {

/// Replaces the functions with the device library's code, which vectorises as any other does. One
/// that a kernel calls many times stays a call of libm.
llvm::Error inlineMath(Unit &Work);

/// Leaves the functions as calls of libm, and defines the few that it lacks.
llvm::Error useLibm(Unit &Work);

/// Tells the optimiser that the functions are pure, and uses intrinsics where there are any.
void normaliseMath(llvm::Function &F);

/// Whether emitVectorMath can do this instruction's work.
bool hasVectorMath(const llvm::Instruction &I);

/// Does the call for each element of Arguments.
llvm::Value *emitVectorMath(Builder &B, const llvm::CallInst &Call,
                            llvm::ArrayRef<llvm::Value *> Arguments, llvm::Value *Mask, Isa Level);

/// Lowers the mathematical builtins that the vectoriser has left.
void lowerScalarMath(llvm::Function &F);

} // namespace falx::compiler::cpu
