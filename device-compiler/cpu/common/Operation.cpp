#include "device-compiler/cpu/common/Operation.h"

#include "device-compiler/cpu/common/Calls.h"

#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace falx::compiler::cpu {

Operation Operation::of(const CallInst &Collective) {
  assert(isCollective(calledBuiltin(Collective)));
  return {
      constantArgument<Combiner>(Collective, 2),
      is_contained({Builtin::CollectiveI32, Builtin::CollectiveI64}, calledBuiltin(Collective))};
}

Constant *Operation::identity(Type *Ty) const {
  const unsigned Bits = Ty->getScalarSizeInBits();
  const bool Real = Ty->isFPOrFPVectorTy();
  switch (Op) {
  case Combiner::Multiply:
    return Real ? ConstantFP::get(Ty, 1.0) : ConstantInt::get(Ty, 1);
  case Combiner::Min:
    if (Real)
      return ConstantFP::getInfinity(Ty);
    return ConstantInt::get(Ty, Signed ? APInt::getSignedMaxValue(Bits) : APInt::getMaxValue(Bits));
  case Combiner::Max:
    if (Real)
      return ConstantFP::getInfinity(Ty, /*Negative=*/true);
    return ConstantInt::get(Ty, Signed ? APInt::getSignedMinValue(Bits) : APInt::getZero(Bits));
  case Combiner::And:
    return Constant::getAllOnesValue(Ty);
  default:
    return Constant::getNullValue(Ty);
  }
}

Value *Operation::apply(Builder &B, Value *X, Value *Y) const {
  const bool Real = X->getType()->isFPOrFPVectorTy();
  const auto Less = [&](Value *L, Value *R) {
    return B.CreateCmp(Real     ? CmpInst::FCMP_OLT
                       : Signed ? CmpInst::ICMP_SLT
                                : CmpInst::ICMP_ULT,
                       L, R);
  };
  switch (Op) {
  case Combiner::Add:
    return Real ? B.CreateFAdd(X, Y) : B.CreateAdd(X, Y);
  case Combiner::Multiply:
    return Real ? B.CreateFMul(X, Y) : B.CreateMul(X, Y);
  case Combiner::Min:
    return B.CreateSelect(Less(Y, X), Y, X);
  case Combiner::Max:
    return B.CreateSelect(Less(X, Y), Y, X);
  case Combiner::And:
    return B.CreateAnd(X, Y);
  case Combiner::Or:
    return B.CreateOr(X, Y);
  case Combiner::Xor:
    return B.CreateXor(X, Y);
  }
  llvm_unreachable("unknown combiner");
}

static unsigned lengthOf(const Value *Vector) {
  return cast<FixedVectorType>(Vector->getType())->getNumElements();
}

Value *Operation::reduce(Builder &B, Value *Vector) const {
  for (unsigned Half = lengthOf(Vector) / 2; Half; Half /= 2) {
    Value *Low = B.CreateShuffleVector(Vector, createSequentialMask(0, Half, 0));
    Vector = apply(B, Low, B.CreateShuffleVector(Vector, createSequentialMask(Half, Half, 0)));
  }
  return B.CreateExtractElement(Vector, uint64_t{0});
}

// Each step gives the upper half of every block the total of its lower half. The early steps stay
// inside 128 bits and the late ones are broadcasts, which suits x86 better than whole shifts.
Value *Operation::inclusiveScan(Builder &B, Value *Vector) const {
  const unsigned Length = lengthOf(Vector);
  for (unsigned Half = 1; Half < Length; Half *= 2) {
    SmallVector<int> Sources;
    for (unsigned I = 0; I < Length; ++I)
      Sources.push_back(I & Half ? (I & ~(Half - 1)) - 1 : Length + I);
    Vector = apply(B, B.CreateShuffleVector(Vector, identity(Vector->getType()), Sources), Vector);
  }
  return Vector;
}

Value *shiftUp(Builder &B, Value *Vector, Constant *Fill) {
  const unsigned Length = lengthOf(Vector);
  return B.CreateShuffleVector(Fill, Vector, createSequentialMask(Length - 1, Length, 0));
}

} // namespace falx::compiler::cpu
