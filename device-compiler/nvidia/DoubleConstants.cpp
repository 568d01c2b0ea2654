#include "device-compiler/nvidia/DoubleConstants.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace falx::compiler::nvidia {
namespace {

/// A quarter of the 64 KiB that a module has.
constexpr size_t MostConstants = 2048;

bool isArithmetic(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return is_contained({Intrinsic::fma, Intrinsic::fmuladd}, Call->getIntrinsicID());
  return is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul}, I.getOpcode());
}

bool hasLowerHalf(const ConstantFP &Number) {
  return Number.getValueAPF().bitcastToAPInt().countr_zero() < 32;
}

} // namespace

void poolDoubleConstants(Module &M) {
  MapVector<Constant *, SmallVector<Use *>> Uses;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.getType()->isDoubleTy() && isArithmetic(I))
        for (Use &Operand : I.operands())
          if (auto *Number = dyn_cast<ConstantFP>(Operand); Number && hasLowerHalf(*Number))
            if (Uses.size() < MostConstants || Uses.contains(Number))
              Uses[Number].push_back(&Operand);
  if (Uses.empty())
    return;

  IRBuilder<> Builder(M.getContext());
  auto *Ty = ArrayType::get(Builder.getDoubleTy(), Uses.size());
  // Calling it externally initialised keeps LLVM from folding the loads again.
  auto *Pool = new GlobalVariable(M, Ty, /*isConstant=*/true, GlobalValue::InternalLinkage,
                                  ConstantArray::get(Ty, to_vector(Uses.keys())), "falx_doubles",
                                  nullptr, GlobalValue::NotThreadLocal,
                                  NVPTXAS::ADDRESS_SPACE_CONST, /*isExternallyInitialized=*/true);
  Pool->setAlignment(Align(16));
  for (const auto &[Index, Operands] : enumerate(Uses.values()))
    for (Use *Operand : Operands) {
      Builder.SetInsertPoint(cast<Instruction>(Operand->getUser()));
      Operand->set(Builder.CreateLoad(Builder.getDoubleTy(),
                                      Builder.CreateConstInBoundsGEP2_64(Ty, Pool, 0, Index)));
    }
}

} // namespace falx::compiler::nvidia
