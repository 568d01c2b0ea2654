// Makes rotating a vector by zero give the vector.
//
// LLVM 22.1 lowers a rotate by unequal amounts to two shifts, of which one is by the whole width in
// a lane whose amount is zero. x86 gives zero for that, but if the code generator then finds the
// operands to be constants, it folds that lane to all ones. So each such rotate gets a select that
// passes those lanes by. Any funnel shift may turn out to be a rotate, and is treated alike.
#include "device-compiler/cpu/Steps.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace falx::compiler::cpu {

void guardRotates(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Shift = dyn_cast<IntrinsicInst>(&I);
    if (!Shift || !is_contained({Intrinsic::fshl, Intrinsic::fshr}, Shift->getIntrinsicID()))
      continue;
    Value *Amounts = Shift->getArgOperand(2);
    if (!Amounts->getType()->isVectorTy() || getSplatValue(Amounts))
      continue;
    IRBuilder<> B(Shift->getNextNode());
    Value *Width = ConstantInt::get(I.getType(), I.getType()->getScalarSizeInBits());
    Value *IsZero = B.CreateIsNull(B.CreateURem(Amounts, Width));
    Value *Unshifted = Shift->getArgOperand(Shift->getIntrinsicID() == Intrinsic::fshr);
    Value *Guarded = B.CreateSelect(IsZero, Unshifted, Shift);
    Shift->replaceUsesWithIf(Guarded, [&](Use &U) { return U.getUser() != Guarded; });
  }
}

} // namespace falx::compiler::cpu
