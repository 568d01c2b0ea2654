// A gang's loads, stores and atomics.
#include "device-compiler/cpu/common/Operation.h"
#include "device-compiler/cpu/vectorise/Widener.h"

#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// The distance between lanes in elements, if the address is affine and that is a whole number.
std::optional<int64_t> stepOf(Shape Address, const Instruction &Access) {
  const int64_t Size = Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
  if (!Address.Affine || Address.Stride % Size != 0)
    return std::nullopt;
  return Address.Stride / Size;
}

/// A run of elements may start between the lanes' addresses, or at that of an inactive lane.
Align runAlignment(const Instruction &Access) {
  return commonAlignment(getLoadStoreAlignment(&Access),
                         Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access)));
}

Instruction *likeOriginal(Instruction *Access, const Instruction &Original) {
  Access->copyMetadata(Original, {LLVMContext::MD_tbaa});
  return Access;
}

std::optional<Operation> operationOf(const AtomicRMWInst &Update) {
  switch (Update.getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::FAdd:
    return Operation{Combiner::Add, false};
  case AtomicRMWInst::And:
    return Operation{Combiner::And, false};
  case AtomicRMWInst::Or:
    return Operation{Combiner::Or, false};
  case AtomicRMWInst::Xor:
    return Operation{Combiner::Xor, false};
  case AtomicRMWInst::Min:
  case AtomicRMWInst::UMin:
    return Operation{Combiner::Min, Update.getOperation() == AtomicRMWInst::Min};
  case AtomicRMWInst::Max:
  case AtomicRMWInst::UMax:
    return Operation{Combiner::Max, Update.getOperation() == AtomicRMWInst::Max};
  default:
    return std::nullopt;
  }
}

} // namespace

Value *Widener::load(LoadInst &Load, Mask Active) {
  if (!Load.isSimple() || !isPackable(Load.getType()))
    return laneByLane(Load, Active);
  Value *Address = Load.getPointerOperand();
  const std::optional<int64_t> Step = stepOf(Flow.shape(Address), Load);
  if (Step && *Step >= -1 && *Step <= (Active.isFull() ? MaxInterleave : 1))
    return B.either(
        B.settle(guard(Address)), [&] { return loadAffine(Load, *Step, Active); },
        [&] { return laneByLane(Load, Active); });
  const bool HasGather =
      Level >= Isa::Avx2 && Load.getDataLayout().getTypeStoreSize(Load.getType()) >= 4;
  if (!HasGather)
    return Active.isFull() ? unrolled(Load) : laneByLane(Load, Active);
  Type *Ty = wide(Load.getType());
  return likeOriginal(B.CreateMaskedGather(Ty, vector(Address), Load.getAlign(), Active.Lanes,
                                           Constant::getNullValue(Ty)),
                      Load);
}

Value *Widener::loadAffine(LoadInst &Load, int64_t Step, Mask Active) {
  if (Step == 0)
    return splat(copy(Load, [&](Value *V) { return first(V); }));
  Type *Ty = wide(Load.getType());
  const auto Run = [&](int64_t From, Value *Lanes) {
    Value *Address = B.CreateConstGEP1_64(Load.getType(), first(Load.getPointerOperand()), From);
    if (Active.isFull() || isLanesOwn(Load))
      return likeOriginal(B.CreateAlignedLoad(Ty, Address, runAlignment(Load)), Load);
    // Zeros keep denormals, which are slow, out of the inactive lanes.
    return likeOriginal(
        B.CreateMaskedLoad(Ty, Address, runAlignment(Load), Lanes, Constant::getNullValue(Ty)),
        Load);
  };
  if (Step == 1)
    return Run(0, Active.Lanes);
  if (Step == -1)
    return B.CreateVectorReverse(Run(1 - int64_t{Width}, B.CreateVectorReverse(Active.Lanes)));

  // The last run overlaps the one before, so as to end at the last lane's element.
  const int64_t Overlap = Step - 1, LastRun = Overlap * Width;
  SmallVector<Value *> Runs;
  for (int64_t From = 0; From <= LastRun; From += Width)
    Runs.push_back(Run(From == LastRun ? From - Overlap : From, Active.Lanes));
  SmallVector<int, 16> Picks = createStrideMask(0, Step, Width);
  for (int &Pick : Picks)
    Pick += Pick >= LastRun ? Overlap : 0;
  return B.CreateShuffleVector(concatenateVectors(B, Runs), Picks);
}

void Widener::store(StoreInst &Store, Mask Active) {
  Value *Address = Store.getPointerOperand();
  const bool Plain = Store.isSimple() && isPackable(Store.getValueOperand()->getType());
  const std::optional<int64_t> Step = Plain ? stepOf(Flow.shape(Address), Store) : std::nullopt;
  if (Flow.shape(Address).isUniform())
    storeAffine(Store, 0, Active);
  else if (Step && std::abs(*Step) <= 1)
    B.when(
        B.settle(guard(Address)), [&] { storeAffine(Store, *Step, Active); },
        [&] { laneByLane(Store, Active); }, /*Likely=*/true);
  else if (Plain)
    scatter(Store, Active);
  else
    laneByLane(Store, Active);
}

void Widener::storeAffine(StoreInst &Store, int64_t Step, Mask Active) {
  Value *Scalar = Store.getValueOperand(), *Address = first(Store.getPointerOperand());
  if (Step == 0) {
    Value *Last = B.CreateSub(B.getIntN(Width, Width - 1),
                              B.CreateBinaryIntrinsic(Intrinsic::ctlz, Active.Bits, B.getTrue()));
    Value *Stored = lane(Scalar, Last);
    auto *Copy = cast<StoreInst>(copy(Store, [&](Value *) { return Stored; }));
    Copy->setOperand(StoreInst::getPointerOperandIndex(), Address);
    return;
  }
  Value *Data = vector(Scalar), *Lanes = Active.Lanes;
  if (Step < 0) {
    Address = B.CreateConstGEP1_64(Scalar->getType(), Address, 1 - int64_t{Width});
    Data = B.CreateVectorReverse(Data);
    Lanes = B.CreateVectorReverse(Lanes);
  }
  // Masked stores are slow on many processors, and hide the value from the optimiser.
  if (!Active.isFull() && isLanesOwn(Store))
    Data = blend(Active, Data, B.CreateAlignedLoad(Data->getType(), Address, runAlignment(Store)));
  if (Active.isFull() || isLanesOwn(Store))
    likeOriginal(B.CreateAlignedStore(Data, Address, runAlignment(Store)), Store);
  else
    likeOriginal(B.CreateMaskedStore(Data, Address, runAlignment(Store), Lanes), Store);
}

void Widener::scatter(StoreInst &Store, Mask Active) {
  if (Active.isFull())
    unrolled(Store);
  else
    laneByLane(Store, Active);
}

Value *Widener::unrolled(Instruction &I) {
  Value *Result = I.getType()->isVoidTy() ? nullptr : PoisonValue::get(wide(I.getType()));
  for (unsigned Lane = 0; Lane < Width; ++Lane) {
    Value *Scalar = copy(I, [&](Value *V) { return lane(V, B.getInt64(Lane)); });
    if (Result)
      Result = insert(Result, Scalar, B.getInt64(Lane));
  }
  return Result;
}

Value *Widener::update(AtomicRMWInst &Update, Mask Active) {
  const std::optional<Operation> Op = operationOf(Update);
  if (!isElement(Update.getType()))
    return laneByLane(Update, Active);
  if (!Op || !Flow.shape(Update.getPointerOperand()).isUniform()) {
    const bool Cheap = Active.isFull() && Update.getSyncScopeID() == SyncScope::SingleThread;
    return Cheap ? unrolled(Update) : laneByLane(Update, Active);
  }
  // One atomic serves all lanes, as if they had taken turns.
  Constant *Identity = Op->identity(wide(Update.getType()));
  Value *Operands = blend(Active, vector(Update.getValOperand()), Identity);
  Value *Total = Op->reduce(B, Operands), *Address = first(Update.getPointerOperand());
  Instruction *Old = copy(Update, [&](Value *) { return Total; });
  Old->setOperand(AtomicRMWInst::getPointerOperandIndex(), Address);
  Value *Earlier = shiftUp(B, Op->inclusiveScan(B, Operands), Identity);
  return Op->apply(B, splat(Old), Earlier);
}

} // namespace falx::compiler::cpu
