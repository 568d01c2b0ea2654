// In LLVM's IR, picking an element at a poison index is harmless and gives poison, so the optimiser
// moves such an instruction out of the branch that made its index valid. Processors do the picking
// in memory or by indexing registers. The code generator masks the index for that, but leaves the
// mask out if the index looks small enough. `3 - i` does where `i < 4` was tested, and so does the
// last lane of a mask that may be empty. Freezing each index hides that, and so the mask stays.
#include "device-compiler/VectorIndices.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace falx::compiler {

void boundVectorIndices(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (!isa<ExtractElementInst, InsertElementInst>(I))
      continue;
    Use &Index = I.getOperandUse(I.getNumOperands() - 1);
    if (isa<Constant>(Index))
      continue;
    const unsigned Length = cast<FixedVectorType>(I.getOperand(0)->getType())->getNumElements();
    IRBuilder<> B(&I);
    Value *Frozen = B.CreateZExtOrTrunc(B.CreateFreeze(Index), B.getInt64Ty());
    Index = isPowerOf2_32(Length)
                ? B.CreateAnd(Frozen, Length - 1)
                : B.CreateBinaryIntrinsic(Intrinsic::umin, Frozen, B.getInt64(Length - 1));
  }
}

} // namespace falx::compiler
