// Translates one instruction at a time, as its shape says.
//
// An affine value is computed for the first lane alone, and becomes a vector only where one is
// needed. A varying value is the same instruction on vectors. A guarded value is both, with the
// test that says whether the first form may be used; the optimiser removes the forms that nothing
// uses. Where x86 has no vector instruction, a loop does the work for each active lane.
//
// Inactive lanes hold anything, including poison. So nothing that can trap is done for them, and
// whatever decides a branch or a mask is frozen.
#include "device-compiler/cpu/vectorise/Widener.h"

#include "device-compiler/cpu/Math.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

unsigned partCount(Type *Ty) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Vector->getNumElements();
  return Ty->isArrayTy() ? Ty->getArrayNumElements() : Ty->getStructNumElements();
}

Type *partType(Type *Ty, unsigned Part) {
  return Ty->getContainedType(Ty->isStructTy() ? Part : 0);
}

Value *getPart(Builder &B, Value *V, unsigned Part) {
  return V->getType()->isVectorTy() ? B.CreateExtractElement(V, Part)
                                    : B.CreateExtractValue(V, Part);
}

Value *fromParts(Builder &B, Type *Ty, function_ref<Value *(unsigned)> Make) {
  Value *Result = PoisonValue::get(Ty);
  for (unsigned Part = 0; Part < partCount(Ty); ++Part)
    Result = Ty->isVectorTy() ? B.CreateInsertElement(Result, Make(Part), Part)
                              : B.CreateInsertValue(Result, Make(Part), Part);
  return Result;
}

/// What an instruction claims about one work-item need not hold for a gang.
bool isHint(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->isAssumeLikeIntrinsic() && Call->use_empty();
}

} // namespace

Type *Widener::wide(Type *Ty) const {
  if (isElement(Ty))
    return FixedVectorType::get(Ty, Width);
  SmallVector<Type *> Parts;
  for (unsigned Part = 0; Part < partCount(Ty); ++Part)
    Parts.push_back(wide(partType(Ty, Part)));
  return StructType::get(Ty->getContext(), Parts);
}

Value *Widener::splat(Value *Scalar) {
  if (isElement(Scalar->getType()))
    return B.CreateVectorSplat(Width, Scalar);
  return fromParts(B, wide(Scalar->getType()),
                   [&](unsigned Part) { return splat(getPart(B, Scalar, Part)); });
}

Value *Widener::extract(Type *Ty, Value *Wide, Value *Index) {
  if (isElement(Ty))
    return B.CreateExtractElement(Wide, Index);
  return fromParts(B, Ty, [&](unsigned Part) {
    return extract(partType(Ty, Part), getPart(B, Wide, Part), Index);
  });
}

Value *Widener::insert(Value *Wide, Value *Scalar, Value *Index) {
  if (isElement(Scalar->getType()))
    return B.CreateInsertElement(Wide, Scalar, Index);
  return fromParts(B, Wide->getType(), [&](unsigned Part) {
    Value *Old = getPart(B, Wide, Part);
    return insert(Old, getPart(B, Scalar, Part), Index);
  });
}

Value *Widener::blend(Mask Active, Value *New, Value *Old) {
  if (Active.isFull())
    return New;
  if (New->getType()->isVectorTy())
    return B.CreateSelect(Active.Lanes, New, Old);
  return fromParts(B, New->getType(), [&](unsigned Part) {
    Value *Kept = getPart(B, Old, Part);
    return blend(Active, getPart(B, New, Part), Kept);
  });
}

Mask Widener::makeMask(Value *Lanes) { return {Lanes, B.CreateBitCast(Lanes, B.getIntNTy(Width))}; }

Mask Widener::useFirstLanes(Value *Count) {
  LastLane = B.CreateSub(B.CreateZExt(Count, B.getInt64Ty()), B.getInt64(1));
  return makeMask(B.CreateICmpSLT(steps(B.getInt32Ty(), 1), splat(Count)));
}

Mask Widener::fullMask() {
  return {Constant::getAllOnesValue(wide(B.getInt1Ty())),
          Constant::getAllOnesValue(B.getIntNTy(Width))};
}

Constant *Widener::steps(Type *Ty, int64_t Stride) const {
  SmallVector<Constant *> Elements;
  for (unsigned Lane = 0; Lane < Width; ++Lane)
    Elements.push_back(ConstantInt::getSigned(Ty, Stride * Lane, /*ImplicitTrunc=*/true));
  return ConstantVector::get(Elements);
}

Type *Widener::keptType(const Value &V) const {
  if (Flow.shape(&V).Guarded)
    return StructType::get(V.getType(), B.getInt1Ty(), wide(V.getType()));
  return Flow.shape(&V).isExact() ? V.getType() : wide(V.getType());
}

Value *Widener::toKeep(const PHINode &Phi, Value *Input) {
  if (!Flow.shape(&Phi).Guarded)
    return Flow.shape(&Phi).isExact() ? first(Input) : vector(Input);
  Value *Parts[] = {first(Input), guard(Input), vector(Input)};
  return fromParts(B, keptType(Phi), [&](unsigned Part) { return Parts[Part]; });
}

void Widener::keep(const Value &V, Value *Kept) {
  if (Flow.shape(&V).Guarded)
    Values[&V] = {getPart(B, Kept, 0), getPart(B, Kept, 1), getPart(B, Kept, 2)};
  else
    Values[&V] = Flow.shape(&V).isExact() ? Forms{Kept} : Forms{nullptr, nullptr, Kept};
}

Value *Widener::first(Value *V) const {
  assert(Flow.shape(V).Affine && "only an affine value has a first lane of its own");
  return isa<Argument, Instruction>(V) ? Values.at(V).First : V;
}

Value *Widener::guard(Value *V) const {
  return Flow.shape(V).Guarded ? Values.at(V).Guard : B.getTrue();
}

Value *Widener::advance(Value *First, Value *Distance) {
  if (First->getType()->isPointerTy())
    return B.CreatePtrAdd(First, Distance);
  if (Distance->getType()->isVectorTy())
    First = splat(First);
  return B.CreateAdd(First, B.CreateTrunc(Distance, First->getType()));
}

Value *Widener::vector(Value *V) {
  const Shape Of = Flow.shape(V);
  if (!Of.isExact())
    return Values.at(V).Vector;
  return Of.Stride ? advance(first(V), steps(B.getInt64Ty(), Of.Stride)) : splat(first(V));
}

Value *Widener::lane(Value *V, Value *Index) {
  int Budget = 16;
  return lane(V, B.CreateZExtOrTrunc(Index, B.getInt64Ty()), Budget);
}

// Working out an address again for one lane is cheaper than taking it from a vector of addresses,
// and often leaves that vector unused.
Value *Widener::lane(Value *V, Value *Index, int &Budget) {
  const Shape Of = Flow.shape(V);
  if (Of.isExact())
    return Of.Stride ? advance(first(V), B.CreateMul(Index, B.getInt64(Of.Stride))) : first(V);
  const auto *Sum = dyn_cast<AddOperator>(V);
  const bool AddsUniform =
      Sum && Sum->getType()->isIntegerTy(64) &&
      any_of(Sum->operands(), [&](Value *Term) { return Flow.shape(Term).isUniform(); });
  const bool IsCheap =
      Of.Guarded ? !isa<PHINode>(V) : AddsUniform || isa<GetElementPtrInst, ZExtInst, SExtInst>(V);
  if (IsCheap && --Budget >= 0)
    return copy(cast<Instruction>(*V),
                [&](Value *Operand) { return lane(Operand, Index, Budget); });
  return extract(V->getType(), vector(V), Index);
}

Instruction *Widener::copy(const Instruction &I, Substitute Operand) {
  Instruction *Copy = I.clone();
  for (Use &Each : Copy->operands())
    Each = Operand(Each);
  // What `restrict` promises within one work-item does not hold between lanes.
  Copy->setMetadata(LLVMContext::MD_alias_scope, nullptr);
  Copy->setMetadata(LLVMContext::MD_noalias, nullptr);
  return B.Insert(Copy);
}

/// The lane need not be active, so the copy neither traps nor assumes anything.
Value *Widener::copyForAnyLane(const Instruction &I, Substitute Operand) {
  if (const auto *Or = dyn_cast<PossiblyDisjointInst>(&I); Or && Or->isDisjoint()) {
    Value *Left = Operand(I.getOperand(0));
    return B.CreateAdd(Left, Operand(I.getOperand(1)));
  }
  Instruction *Copy = copy(I, Operand);
  Copy->dropPoisonGeneratingAnnotations();
  Copy->dropUBImplyingAttrsAndMetadata();
  if (isSignedDivision(I)) {
    const IRBuilderBase::InsertPointGuard Restore(B);
    B.SetInsertPoint(Copy);
    Copy->setOperand(1, B.CreateBinaryIntrinsic(Intrinsic::smax, Copy->getOperand(1),
                                                ConstantInt::get(I.getType(), 1)));
  }
  return Copy;
}

Value *Widener::emitCheck(Instruction &I, Value *First) {
  const ShapeRule Rule = Flow.rule(I);
  if (Rule.Check == ShapeRule::None)
    return B.getTrue();
  if (Rule.Check == ShapeRule::Chosen)
    return B.CreateICmpEQ(first(I.getOperand(0)), B.getInt1(Rule.Operand == 1));

  Value *Operand = I.getOperand(Rule.Operand);
  const int64_t Stride = Flow.shape(Operand).Stride;
  Value *Span = B.CreateMul(LastLane, B.getInt64(Stride));
  Value *Last = advance(first(Operand), Span);
  Value *Low = Stride > 0 ? first(Operand) : Last, *High = Stride > 0 ? Last : first(Operand);
  Value *InOrder = Rule.Signed ? B.CreateICmpSLE(Low, High) : B.CreateICmpULE(Low, High);
  if (Rule.Check == ShapeRule::NoWrap)
    return InOrder;
  if (Rule.Check == ShapeRule::Excludes) {
    Value *Other = first(I.getOperand(!Rule.Operand));
    Value *Below = B.CreateICmpULT(Other, Low);
    return B.CreateAnd(B.CreateOr(Below, B.CreateICmpUGT(Other, High)), InOrder);
  }
  // The remainder comes with the first lane's quotient, and saves dividing again for the last.
  if (I.isIntDivRem() && !Rule.Signed && Stride > 0) {
    Value *Divisor = first(I.getOperand(1));
    Value *Room = B.CreateSub(Divisor, B.CreateURem(Low, Divisor));
    return B.CreateAnd(B.CreateICmpULT(B.CreateSub(High, Low), Room), InOrder);
  }
  Value *Actual = copyForAnyLane(I, [&](Value *V) { return V == Operand ? Last : first(V); });
  Value *Predicted = advance(First, B.CreateMul(LastLane, B.getInt64(Rule.Result.Stride)));
  return B.CreateAnd(B.CreateICmpEQ(Actual, Predicted), InOrder);
}

Value *Widener::emitGuard(Instruction &I, Value *First) {
  Value *Guard = emitCheck(I, First);
  if (isSignedDivision(I))
    Guard = B.CreateAnd(
        Guard, B.CreateICmpSGT(first(I.getOperand(1)), Constant::getNullValue(I.getType())));
  // The test is poison if an operand is, which is legal on the side that a select does not take.
  Guard = B.freeze(Guard);
  for (Value *Operand : I.operands())
    if (Flow.shape(Operand).Guarded)
      Guard = Guard == B.getTrue() ? guard(Operand) : B.CreateAnd(guard(Operand), Guard);
  return Guard;
}

void Widener::emit(Instruction &I, Mask Active) {
  if (isHint(I))
    return;
  B.SetCurrentDebugLocation(I.getDebugLoc());
  const auto First = [&](Value *V) { return first(V); };
  const Shape Of = Flow.shape(&I);
  if (teamOf(I))
    return keep(I, collective(cast<CallInst>(I), Active));
  if (isAllLanes(I))
    return keep(I, B.CreateAndReduce(blend(Active, vector(I.getOperand(0)), fullMask().Lanes)));
  if (const Bundle *Group = Bundled.of(I); Group && Width >= BundlePieceBytes / sizeof(float)) {
    if (Group->Leader == &I)
      isa<LoadInst>(I) ? loadBundle(*Group, Active) : storeBundle(*Group, Active);
    return;
  }
  if (isa<FenceInst>(I) ||
      (Of.isUniform() && all_of(I.operands(), [&](Value *V) { return Flow.shape(V).isUniform(); })))
    return keep(I, copy(I, First));
  Forms Result;
  if (Of.Affine)
    Result.First =
        Of.ZeroBits >= 64 ? Constant::getNullValue(I.getType()) : copyForAnyLane(I, First);
  if (Of.Guarded)
    Result.Guard = emitGuard(I, Result.First);
  // Dividing vectors is slow, so only gangs that fail the guard do it.
  if (Of.Guarded && I.isIntDivRem())
    Result.Vector = B.either(
        Result.Guard, [&] { return advance(Result.First, steps(B.getInt64Ty(), Of.Stride)); },
        [&] { return widen(I, Active); });
  else if (!Of.isExact())
    Result.Vector = widen(I, Active);
  Values[&I] = Result;
}

Value *Widener::widen(Instruction &I, Mask Active) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return load(*Load, Active);
  if (auto *Store = dyn_cast<StoreInst>(&I)) {
    store(*Store, Active);
    return nullptr;
  }
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return update(*Update, Active);
  if (auto *Part = dyn_cast<ExtractValueInst>(&I))
    return B.CreateExtractValue(vector(I.getOperand(0)), Part->getIndices());
  if (auto *Part = dyn_cast<InsertValueInst>(&I)) {
    Value *Whole = vector(I.getOperand(0));
    return B.CreateInsertValue(Whole, vector(I.getOperand(1)), Part->getIndices());
  }
  Value *Result = nullptr;
  if (isElement(I.getType()) &&
      all_of(I.operands(), [](Value *V) { return isElement(V->getType()); }))
    Result = isa<CallInst>(I) ? widenCall(cast<CallInst>(I), Active) : widenArithmetic(I, Active);
  return Result ? Result : laneByLane(I, Active);
}

Value *Widener::widenArithmetic(Instruction &I, Mask Active) {
  if (I.isIntDivRem())
    return divide(cast<BinaryOperator>(I), Active);
  if (!isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst,
           GetElementPtrInst>(I))
    return nullptr;
  Instruction *Copy = I.clone();
  Copy->mutateType(wide(I.getType()));
  Copy->dropUnknownNonDebugMetadata();
  for (Use &Operand : Copy->operands()) {
    const bool MayBeScalar =
        isa<GetElementPtrInst>(I) || (isa<SelectInst>(I) && Operand.getOperandNo() == 0);
    Operand = MayBeScalar && Flow.shape(Operand).isUniform() ? first(Operand) : vector(Operand);
  }
  return B.Insert(Copy);
}

// x86 has no vector division of integers, but that of doubles is exact for numbers of 32 bits. Most
// 64-bit numbers that kernels divide are indices, which are no larger.
Value *Widener::divide(BinaryOperator &I, Mask Active) {
  Value *X = vector(I.getOperand(0)), *Y = vector(I.getOperand(1));
  if (const auto *Known = dyn_cast<ConstantInt>(I.getOperand(1));
      Known && !Known->isZero() && !Known->isMinusOne())
    return B.CreateBinOp(I.getOpcode(), X, Y);
  if (I.getType()->getIntegerBitWidth() <= 32)
    return divideAsDoubles(I, X, Y);
  Value *Both =
      blend(Active, B.CreateFreeze(B.CreateOr(X, Y)), Constant::getNullValue(X->getType()));
  Value *AreSmall = B.CreateIsNull(B.CreateLShr(B.CreateOrReduce(Both), 31));
  const auto Narrow = [&](Value *V) { return B.CreateTrunc(V, wide(B.getInt32Ty())); };
  return B.either(
      AreSmall,
      [&] { return B.CreateZExt(divideAsDoubles(I, Narrow(X), Narrow(Y)), X->getType()); },
      [&] { return laneByLane(I, Active); });
}

Value *Widener::divideAsDoubles(BinaryOperator &I, Value *X, Value *Y) {
  // Signed numbers convert faster, and operands that were narrowed have no sign bit.
  const bool Signed = isSignedDivision(I) || X->getType()->getScalarType() != I.getType();
  const auto ToReal = [&](Value *V) {
    return B.CreateCast(Signed ? Instruction::SIToFP : Instruction::UIToFP, V,
                        wide(B.getDoubleTy()));
  };
  Value *Dividend = ToReal(X);
  Value *Quotient = B.CreateCast(Signed ? Instruction::FPToSI : Instruction::FPToUI,
                                 B.CreateFDiv(Dividend, ToReal(Y)), X->getType());
  if (is_contained({Instruction::SDiv, Instruction::UDiv}, I.getOpcode()))
    return Quotient;
  return B.CreateSub(X, B.CreateMul(Quotient, Y));
}

Value *Widener::widenCall(CallInst &Call, Mask Active) {
  const Intrinsic::ID Id = Call.getIntrinsicID();
  if (!hasVectorMath(Call) && !isTriviallyVectorizable(Id))
    return nullptr;
  SmallVector<Value *> Arguments;
  for (const auto &[Index, Argument] : enumerate(Call.args())) {
    const bool Scalar = Id && isVectorIntrinsicWithScalarOpAtArg(Id, Index, nullptr);
    if (Scalar && !Flow.shape(Argument).isUniform())
      return nullptr;
    Arguments.push_back(Scalar ? first(Argument) : vector(Argument));
  }
  if (hasVectorMath(Call))
    return emitVectorMath(B, Call, Arguments, Active.Lanes, Level);
  return B.CreateIntrinsic(wide(Call.getType()), Id, Arguments,
                           isa<FPMathOperator>(Call) ? FMFSource(&Call) : FMFSource());
}

Value *Widener::laneByLane(Instruction &I, Mask Active) {
  assert(!teamOf(I) && "the lanes must do a collective together");
  Type *Ty = I.getType();
  AllocaInst *Result = nullptr;
  if (!I.use_empty() && isPackable(Ty)) {
    AllocaInst *&Buffer = Buffers[Ty];
    Result = Buffer = Buffer ? Buffer : B.variable(wide(Ty));
  } else if (!I.use_empty()) {
    Result = B.variable(Constant::getNullValue(wide(Ty)));
  }
  AllocaInst *Left = B.variable(B.CreateZExt(Active.Bits, B.getInt64Ty()));
  keepRolled(B.repeat([&] {
    Value *Bits = B.get(Left);
    Value *Index = B.CreateBinaryIntrinsic(Intrinsic::cttz, Bits, B.getTrue());
    Value *Scalar = copy(I, [&](Value *Operand) { return lane(Operand, Index); });
    if (Result && isPackable(Ty))
      B.CreateStore(Scalar, B.CreateInBoundsGEP(Ty, Result, Index));
    else if (Result)
      B.set(Result, insert(B.get(Result), Scalar, Index));
    B.set(Left, B.CreateAnd(Bits, B.CreateSub(Bits, B.getInt64(1))));
    return B.CreateIsNotNull(B.get(Left));
  }));
  if (Result)
    return B.get(Result);
  return Ty->isVoidTy() ? nullptr : PoisonValue::get(wide(Ty));
}

} // namespace falx::compiler::cpu
