#include "device-compiler/gpu/FastMath.h"

#include "device-compiler/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace falx::compiler::gpu {

static bool mayBeRegrouped(const Instruction &I) {
  return isa<FPMathOperator>(I) && (I.hasAllowReassoc() || I.hasAllowReciprocal());
}

static bool isFusableSum(const User *Candidate, const Instruction &Product) {
  const auto *Sum = dyn_cast<BinaryOperator>(Candidate);
  return Sum && is_contained({Instruction::FAdd, Instruction::FSub}, Sum->getOpcode()) &&
         Sum->hasAllowContract() && Sum->getParent() == Product.getParent() &&
         Sum->getOperand(0) != Sum->getOperand(1);
}

/// Only if that leaves the product with no use, since otherwise it saves nothing.
static void fuseIntoSums(Instruction &Product) {
  if (Product.getOpcode() != Instruction::FMul || !Product.hasAllowContract() ||
      !all_of(Product.users(), [&](const User *Each) { return isFusableSum(Each, Product); }))
    return;
  for (const Use &Term : make_early_inc_range(Product.uses())) {
    auto *Sum = cast<Instruction>(Term.getUser());
    IRBuilder<> Builder(Sum);
    Value *Factor = Product.getOperand(0), *Addend = Sum->getOperand(1 - Term.getOperandNo());
    if (Sum->getOpcode() == Instruction::FSub) {
      Value *&Subtracted = Term.getOperandNo() == 1 ? Factor : Addend;
      Subtracted = Builder.CreateFNeg(Subtracted);
    }
    Sum->replaceAllUsesWith(Builder.CreateFMA(Factor, Product.getOperand(1), Addend, Sum));
    Sum->eraseFromParent();
  }
}

void useUpFastMath(Function &Entry) {
  if (any_of(instructions(Entry), mayBeRegrouped))
    runPasses(Entry,
              "instcombine<no-verify-fixpoint>,reassociate,loop-mssa(licm),early-cse<memssa>,"
              "instcombine<no-verify-fixpoint>");
  for (Instruction &I : instructions(Entry))
    fuseIntoSums(I);
  for (Instruction &I : instructions(Entry))
    if (isa<FPMathOperator>(I)) {
      I.setHasAllowReassoc(false);
      I.setHasAllowReciprocal(false);
      I.setHasAllowContract(false);
      I.setHasNoSignedZeros(false);
    }
  Entry.removeFnAttr("no-signed-zeros-fp-math");
}

} // namespace falx::compiler::gpu
