// Mathematical functions: glibc's libm for one work-item, and its libmvec for a gang.
#pragma once

#include "device-compiler/cpu/common/Builder.h"
#include "device-compiler/cpu/common/Isa.h"

namespace falx::compiler::cpu {

/// Tells the optimiser that the functions are pure, and uses intrinsics where there are any.
void normaliseMath(llvm::Function &F);

/// Whether emitVectorMath can do this instruction's work.
bool hasVectorMath(const llvm::Instruction &I);

/// Does the call for each element of Arguments.
llvm::Value *emitVectorMath(Builder &B, const llvm::CallInst &Call,
                            llvm::ArrayRef<llvm::Value *> Arguments, llvm::Value *Mask, Isa Level);

/// fmod of vectors. It needs fused multiply-add.
llvm::Value *emitRemainder(Builder &B, llvm::Value *X, llvm::Value *Y, llvm::Value *Mask);

/// Lowers the mathematical builtins that the vectoriser has left.
void lowerScalarMath(llvm::Function &F);

} // namespace falx::compiler::cpu
