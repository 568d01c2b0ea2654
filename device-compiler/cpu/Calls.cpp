#include "device-compiler/cpu/Calls.h"

#include "format/Launch.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace falx::compiler::cpu {

StringRef builtinName(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  if (!Call || !Call->getCalledFunction())
    return {};
  StringRef Name = Call->getCalledFunction()->getName();
  return Call->getCalledFunction()->isDeclaration() && Name.consume_front("__falx_") ? Name : "";
}

SmallVector<CallInst *> builtinCalls(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (!builtinName(I).empty())
      Calls.push_back(cast<CallInst>(&I));
  return Calls;
}

std::optional<Team> teamOf(const Value &V) {
  const StringRef Name = builtinName(V);
  if (Name == "shuffle" || Name == "ballot")
    return Team::SubGroup;
  if (Name == "barrier" || Name == "broadcast" || Name.starts_with("collective_"))
    return constantArgument<Team>(cast<CallInst>(V), 0);
  return std::nullopt;
}

void replaceCall(CallInst &Call, Value *Result) {
  if (Result)
    Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

Operation Operation::of(const CallInst &Collective) {
  return {constantArgument<Combiner>(Collective, 2),
          builtinName(Collective).starts_with("collective_i")};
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

static constexpr StringLiteral LanesOwn = "falx.lanes-own";

void markLanesOwn(Instruction &Access) {
  Access.setMetadata(LanesOwn, MDNode::get(Access.getContext(), {}));
}

bool isLanesOwn(const Instruction &Access) { return Access.hasMetadata(LanesOwn); }

void callBarrier(Builder &B, Team Scope) {
  Module &M = *B.GetInsertBlock()->getModule();
  B.CreateCall(M.getOrInsertFunction("__falx_barrier", B.getVoidTy(), B.getInt32Ty()),
               B.getInt32(unsigned(Scope)))
      ->setConvergent();
}

std::vector<Shape> Gang::parameterShapes() const {
  const unsigned ZeroBits = Log2_32(Width);
  std::vector<Shape> Shapes(param::Count, Shape::uniform());
  Shapes[param::Lane] = {true, 1, 64};
  Shapes[param::Linear] = Shapes[param::Local] = {true, 1, ZeroBits};
  Shapes[param::Origin] = Shape::uniform(Partial ? 0 : ZeroBits);
  return Shapes;
}

uint64_t Gang::share(Team Scope, Type *Ty, Constant *Reset) {
  const uint64_t Offset = alignTo(SharedBytes, SharedAlignment);
  SharedBytes = Offset + Body->getDataLayout().getTypeAllocSize(Ty);
  Shared.push_back({Scope, Ty, Reset, Offset});
  return Offset;
}

LoadInst *GridReader::field(Type *Ty, size_t Offset) const {
  LoadInst *Load = B.CreateLoad(Ty, B.offset(Grid, Offset));
  Load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(B.getContext(), {}));
  Load->setMetadata(LLVMContext::MD_noundef, MDNode::get(B.getContext(), {}));
  return Load;
}

Value *GridReader::extent(unsigned Axis) const {
  if (Axis >= Dimensions)
    return B.getInt64(1);
  return field(B.getInt64Ty(), offsetof(format::Grid, Extent) + Axis * sizeof(uint64_t));
}

Value *GridReader::offset(unsigned Axis) const {
  return field(B.getInt64Ty(), offsetof(format::Grid, Offset) + Axis * sizeof(uint64_t));
}

Value *GridReader::groupSize(unsigned Axis) const {
  if (Axis >= Dimensions)
    return B.getInt32(1);
  if (Required[Axis])
    return B.getInt32(Required[Axis]);
  LoadInst *Size =
      field(B.getInt32Ty(), offsetof(format::Grid, GroupSize) + Axis * sizeof(uint32_t));
  Size->setMetadata(
      LLVMContext::MD_range,
      MDBuilder(B.getContext()).createRange(APInt(32, 1), APInt(32, format::MaxGroupSize + 1)));
  return Size;
}

Value *GridReader::groupItems() const {
  Value *Items = groupSize(0);
  for (unsigned Axis = 1; Axis < Dimensions; ++Axis)
    Items = B.CreateNUWMul(Items, groupSize(Axis));
  return Items;
}

Value *GridReader::log() const { return field(B.getPtrTy(), offsetof(format::Grid, Log)); }

// Divides by multiplying with a reciprocal, which is exact for numbers as small as these.
std::array<Value *, 3> GridReader::localIds(Value *Linear) const {
  constexpr unsigned Shift = 20;
  static_assert(format::MaxGroupSize * format::MaxGroupSize <= 1U << Shift);
  std::array<Value *, 3> Ids{Linear, B.getInt32(0), B.getInt32(0)};
  for (unsigned Axis = 0; Axis + 1 < Dimensions; ++Axis) {
    Value *Size = groupSize(Axis);
    Value *Reciprocal =
        B.CreateAdd(B.CreateUDiv(B.getInt32((1U << Shift) - 1), Size), B.getInt32(1));
    Ids[Axis + 1] = B.CreateLShr(B.CreateMul(Ids[Axis], Reciprocal), Shift);
    Ids[Axis] = B.CreateSub(Ids[Axis], B.CreateMul(Ids[Axis + 1], Size));
  }
  return Ids;
}

} // namespace falx::compiler::cpu
