#include "device-compiler/gpu/SameBits.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace falx::compiler::gpu {

static bool isApproximate(const Instruction &I) {
  if (!I.getType()->isFPOrFPVectorTy())
    return false;
  const auto IsRough = [&] { return I.hasApproxFunc() || I.hasMetadata(LLVMContext::MD_fpmath); };
  if (I.getOpcode() == Instruction::FDiv)
    return IsRough();
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return false;
  if (Call->getIntrinsicID() == Intrinsic::sqrt)
    return IsRough();
  return Call->getCalledFunction()->isTargetIntrinsic() ||
         is_contained({Intrinsic::sin, Intrinsic::cos, Intrinsic::exp, Intrinsic::exp2,
                       Intrinsic::exp10, Intrinsic::log, Intrinsic::log2, Intrinsic::log10,
                       Intrinsic::pow, Intrinsic::powi},
                      Call->getIntrinsicID());
}

bool hasFixedArithmetic(const Function &Entry) {
  return none_of(instructions(Entry), [](const Instruction &I) {
    return isa<BinaryOperator>(I) && isa<FPMathOperator>(I) &&
           (I.hasAllowReassoc() || I.hasAllowContract() || I.hasAllowReciprocal());
  });
}

void fixArithmetic(Function &Entry) {
  for (Instruction &I : instructions(Entry)) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (Call && Call->getIntrinsicID() == Intrinsic::fmuladd)
      Call->setCalledFunction(
          Intrinsic::getOrInsertDeclaration(Entry.getParent(), Intrinsic::fma, I.getType()));
    if (!isApproximate(I))
      continue;
    // An operand that is constant already is so in both builds.
    for (Use &Operand : I.operands())
      if (Operand->getType()->isFPOrFPVectorTy() && !isa<Constant>(Operand))
        Operand = IRBuilder<>(&I).CreateArithmeticFence(Operand, Operand->getType());
  }
}

void revealOperands(Function &Entry) {
  for (Instruction &I : make_early_inc_range(instructions(Entry))) {
    const auto *Fence = dyn_cast<IntrinsicInst>(&I);
    if (!Fence || Fence->getIntrinsicID() != Intrinsic::arithmetic_fence ||
        isa<Constant>(Fence->getArgOperand(0)))
      continue;
    I.replaceAllUsesWith(Fence->getArgOperand(0));
    I.eraseFromParent();
  }
}

} // namespace falx::compiler::gpu
