#include "device-compiler/gpu/SameBits.h"

#include "device-compiler/gpu/FastMath.h"
#include "format/Launch.h"

#include "llvm/ADT/SetVector.h"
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
  // LLVM never folds what takes several work-items, such as a product of matrices.
  if (!Call || Call->isConvergent())
    return false;
  if (Call->getIntrinsicID() == Intrinsic::sqrt)
    return IsRough();
  return Call->getCalledFunction()->isTargetIntrinsic() ||
         is_contained({Intrinsic::sin, Intrinsic::cos, Intrinsic::exp, Intrinsic::exp2,
                       Intrinsic::exp10, Intrinsic::log, Intrinsic::log2, Intrinsic::log10,
                       Intrinsic::pow, Intrinsic::powi},
                      Call->getIntrinsicID());
}

void fixArithmetic(Function &Entry) {
  useUpFastMath(Entry);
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

/// Whether `Root` comes from constants alone, so that unrolling a loop could make it one.
static bool isMadeOfConstants(Value *Root) {
  SmallSetVector<Value *, 16> Parts;
  Parts.insert(Root);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    if (isa<Constant>(Parts[Next]))
      continue;
    auto *I = dyn_cast<Instruction>(Parts[Next]);
    const auto *Call = dyn_cast_or_null<CallInst>(I);
    // A call with no arguments reads an id.
    if (!I || I->mayReadFromMemory() || (Call && Call->arg_empty()))
      return false;
    Parts.insert_range(I->operand_values());
  }
  return true;
}

/// The same bits as `Known`, by way of a zero that no compiler can know: the top bit of
/// Grid::LocalBytes.
static Value *disguise(IRBuilder<> &Builder, Value *Known, Value *Grid) {
  Value *Field = Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), Grid,
                                                    offsetof(format::Grid, LocalBytes));
  Value *Zero = Builder.CreateLShr(Builder.CreateLoad(Builder.getInt32Ty(), Field), 31);
  Type *Bits = Builder.getIntNTy(Known->getType()->getPrimitiveSizeInBits());
  Value *Same =
      Builder.CreateXor(Builder.CreateBitCast(Known, Bits), Builder.CreateZExtOrTrunc(Zero, Bits));
  return Builder.CreateBitCast(Same, Known->getType());
}

void revealOperands(Function &Entry, bool DriverOptimizes) {
  for (Instruction &I : make_early_inc_range(instructions(Entry))) {
    const auto *Fence = dyn_cast<IntrinsicInst>(&I);
    if (!Fence || Fence->getIntrinsicID() != Intrinsic::arithmetic_fence)
      continue;
    Value *Operand = Fence->getArgOperand(0);
    if (IRBuilder<> Builder(&I); DriverOptimizes && isMadeOfConstants(Operand))
      Operand = disguise(Builder, Operand, Entry.getArg(0));
    if (isa<Constant>(Operand))
      continue;
    I.replaceAllUsesWith(Operand);
    I.eraseFromParent();
  }
}

} // namespace falx::compiler::gpu
