// Works out the shape of an instruction's result from those of its operands.
//
// Uniform operands give a uniform result, and a varying operand a varying one. In between, adding
// and multiplying by a constant do the same to the strides. Other instructions keep a stride only
// while nothing wraps round within the gang: extending, dividing, masking, comparing and clamping.
// If the known low bits of the first lane prove that, the result is exact. Otherwise it is guarded,
// and the rule names the test that tells at run time.
#include "device-compiler/cpu/plan/Shape.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace falx::compiler::cpu {

Shape Shape::merge(const Shape &Other) const {
  if (!Affine || !Other.Affine || Stride != Other.Stride)
    return varying();
  return {true, Stride, std::min(ZeroBits, Other.ZeroBits), Guarded || Other.Guarded};
}

namespace {

/// Keeps the arithmetic on strides far from overflow.
constexpr int64_t MaxStride = int64_t{1} << 48;

class Rules {
public:
  Rules(const Instruction &I, unsigned Width, function_ref<Shape(const Value *)> ShapeOf)
      : I(I), Width(Width), ShapeOf(ShapeOf) {}

  ShapeRule apply() {
    for (const Value *Operand : I.operands()) {
      const Shape Of = In.emplace_back(ShapeOf(Operand));
      if (!Of.Affine)
        return {};
      Guarded |= Of.Guarded;
      Strided += Of.Stride != 0;
    }
    if (!Guarded && !Strided)
      return {Shape::uniform(zeroBits())};
    if (!I.getType()->isIntOrPtrTy() || !isSafeForAnyLane())
      return {};
    return Strided ? strided() : affine(0, zeroBits());
  }

private:
  /// The first lane's value is computed even if that lane is inactive or a guard has failed, so
  /// computing it must not trap.
  bool isSafeForAnyLane() const {
    return I.isIntDivRem() ? In[1].isUniform() : isSafeToSpeculativelyExecute(&I);
  }

  const APInt *constant(unsigned Operand) const {
    const auto *Known = dyn_cast<ConstantInt>(I.getOperand(Operand));
    return Known && Known->getBitWidth() <= 64 ? &Known->getValue() : nullptr;
  }

  unsigned bits(const Value *V) const { return I.getDataLayout().getTypeSizeInBits(V->getType()); }

  unsigned zeroBits() const {
    if (!I.getType()->isIntegerTy())
      return 0;
    switch (I.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Or:
      return std::min(In[0].ZeroBits, In[1].ZeroBits);
    case Instruction::Mul:
      return In[0].ZeroBits + In[1].ZeroBits;
    case Instruction::Shl:
      return In[0].ZeroBits + (constant(1) ? constant(1)->getLimitedValue(64) : 0);
    case Instruction::And:
      if (constant(1) && constant(1)->getActiveBits() <= In[0].ZeroBits)
        return 64;
      return std::max(In[0].ZeroBits, In[1].ZeroBits);
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
      return In[0].ZeroBits;
    default:
      return 0;
    }
  }

  ShapeRule affine(uint64_t Stride, unsigned ZeroBits = 0) const {
    const unsigned Bits = bits(&I);
    if (Bits > 64 || (Bits == 1 && Stride & 1))
      return {};
    const int64_t Wrapped = SignExtend64(Stride, Bits);
    if (Wrapped > MaxStride || Wrapped < -MaxStride)
      return {};
    return {{true, Wrapped, std::min(ZeroBits, 64U), Guarded || isSignedDivision(I)}};
  }

  uint64_t span(unsigned Operand) const { return std::abs(In[Operand].Stride) * (Width - 1); }

  /// Whether the lanes of operand 0 differ in no more than its lowest Bits bits.
  bool differsOnlyBelow(unsigned Bits) const {
    return In[0].Stride > 0 && unsigned(bit_width(span(0))) <= std::min(Bits, In[0].ZeroBits);
  }

  ShapeRule guarded(uint64_t Stride, ShapeRule::Test Check, unsigned Operand, bool Signed,
                    unsigned ZeroBits = 0) const {
    ShapeRule Rule = affine(Stride, ZeroBits);
    if (!Rule.Result.Affine || Strided != 1 || !In[Operand].Stride ||
        unsigned(bit_width(span(Operand))) >= bits(I.getOperand(Operand)))
      return {};
    Rule.Result.Guarded = true;
    return {Rule.Result, Check, Operand, Signed};
  }

  /// For an instruction that keeps a stride unless operand 0 wraps round within the gang.
  ShapeRule unlessWrapped(int64_t Stride, bool Signed, unsigned ZeroBits) const {
    if (differsOnlyBelow(bits(I.getOperand(0)) - 1))
      return affine(Stride, ZeroBits);
    return guarded(Stride, ShapeRule::NoWrap, 0, Signed, ZeroBits);
  }

  /// For a function of operand 0 such as `x / n` or `x % n`, which breaks step once in each period.
  /// A guard is worth its cost only if most gangs fit within a period.
  ShapeRule periodic(int64_t Stride, uint64_t Period, bool Signed) const {
    return Period > 2 * span(0) ? guarded(Stride, ShapeRule::Ends, 0, Signed) : ShapeRule{};
  }

  ShapeRule strided() const {
    const uint64_t First = In[0].Stride, Second = In.size() > 1 ? In[1].Stride : 0;
    switch (I.getOpcode()) {
    case Instruction::Or:
      if (!cast<PossiblyDisjointInst>(I).isDisjoint())
        return {};
      [[fallthrough]];
    case Instruction::Add:
      return affine(First + Second, zeroBits());
    case Instruction::Sub:
      return affine(First - Second, zeroBits());
    case Instruction::Xor:
      return constant(1) && constant(1)->isAllOnes() ? affine(-First) : ShapeRule{};
    case Instruction::Mul:
      return constant(1) ? affine(First * constant(1)->getZExtValue(), zeroBits()) : ShapeRule{};
    case Instruction::Shl:
      return constant(1) ? affine(First << constant(1)->getLimitedValue(63), zeroBits())
                         : ShapeRule{};
    case Instruction::Trunc:
    case Instruction::Freeze:
      return affine(First, zeroBits());
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
      return bits(&I) <= bits(I.getOperand(0)) ? affine(First) : ShapeRule{};
    case Instruction::ZExt:
    case Instruction::SExt:
      return unlessWrapped(First, isa<SExtInst>(I), zeroBits());
    case Instruction::LShr:
    case Instruction::AShr:
      return shiftRight();
    case Instruction::And:
      return mask();
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem: {
      const bool Quotient = is_contained({Instruction::UDiv, Instruction::SDiv}, I.getOpcode());
      return periodic(Quotient ? 0 : First, constant(1) ? constant(1)->getZExtValue() : UINT64_MAX,
                      isSignedDivision(I));
    }
    case Instruction::GetElementPtr:
      return address();
    case Instruction::ICmp:
      return guarded(0, cast<ICmpInst>(I).isEquality() ? ShapeRule::Excludes : ShapeRule::Ends,
                     !First, cast<ICmpInst>(I).isSigned());
    case Instruction::Select:
      return select();
    default:
      return clamp();
    }
  }

  ShapeRule shiftRight() const {
    if (!constant(1) || constant(1)->uge(63))
      return {};
    const unsigned Distance = constant(1)->getZExtValue();
    const bool Signed = I.getOpcode() == Instruction::AShr;
    if (unsigned(countr_zero(uint64_t(In[0].Stride))) >= Distance)
      return unlessWrapped(In[0].Stride >> Distance, Signed,
                           std::max(In[0].ZeroBits, Distance) - Distance);
    return differsOnlyBelow(Distance) ? affine(0) : periodic(0, uint64_t{1} << Distance, Signed);
  }

  ShapeRule mask() const {
    if (!constant(1) || !constant(1)->isShiftedMask())
      return {};
    const unsigned Low = constant(1)->countr_zero(), High = constant(1)->getActiveBits();
    if (differsOnlyBelow(Low))
      return affine(0, zeroBits());
    if (unsigned(countr_zero(uint64_t(In[0].Stride))) < Low)
      return High == bits(&I) ? periodic(0, uint64_t{1} << Low, false) : ShapeRule{};
    if (differsOnlyBelow(High))
      return affine(In[0].Stride, zeroBits());
    return periodic(In[0].Stride, uint64_t{1} << std::min(High, 63U), false);
  }

  ShapeRule address() const {
    SmallMapVector<Value *, APInt, 4> Scales;
    APInt Offset(64, 0);
    if (!cast<GEPOperator>(I).collectOffset(I.getDataLayout(), 64, Scales, Offset))
      return {};
    uint64_t Stride = In[0].Stride;
    for (const auto &[Index, Scale] : Scales) {
      if (ShapeOf(Index).Stride && bits(Index) != 64)
        return {};
      Stride += ShapeOf(Index).Stride * Scale.getZExtValue();
    }
    return affine(Stride);
  }

  /// In a choice between an index and a fixed value, the fixed one usually serves only the edge of
  /// an array. So the guard is that the index is chosen.
  ShapeRule select() const {
    if (In[1].Stride == In[2].Stride)
      return affine(In[1].Stride);
    const unsigned Usual = In[1].Stride ? 1 : 2;
    return guarded(In[Usual].Stride, ShapeRule::Chosen, Usual, false);
  }

  ShapeRule clamp() const {
    const unsigned Index = !In[0].Stride;
    if (const auto *Bound = dyn_cast<MinMaxIntrinsic>(&I))
      return guarded(In[Index].Stride, ShapeRule::Ends, Index, Bound->isSigned());
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (Call && Call->getIntrinsicID() == Intrinsic::usub_sat)
      return guarded(In[0].Stride, ShapeRule::Ends, 0, false);
    return {};
  }

  const Instruction &I;
  unsigned Width;
  function_ref<Shape(const Value *)> ShapeOf;
  SmallVector<Shape, 4> In;
  bool Guarded = false;
  unsigned Strided = 0;
};

} // namespace

bool isSignedDivision(const Instruction &I) {
  return I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem;
}

ShapeRule shapeRule(const Instruction &I, unsigned Width,
                    function_ref<Shape(const Value *)> ShapeOf) {
  return Rules(I, Width, ShapeOf).apply();
}

} // namespace falx::compiler::cpu
