// A gang's loads, stores and atomics.
//
// plan/Accesses.h says which accesses can use whole vectors. Consecutive elements are one vector
// access, and a load with a small step reads everything between the lanes' elements and picks from
// it. If the address is guarded, a loop over the lanes stands by for gangs that fail the guard. Any
// other load is a gather where the processor has one, and the rest go one lane at a time, in order.
#include "device-compiler/cpu/common/Operation.h"
#include "device-compiler/cpu/vectorise/Widener.h"

#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// A vector may start between the lanes' addresses, or at that of an inactive lane, so it is only
/// as aligned as an element is.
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
  // The loop over lanes is small and needs no vector of addresses, which suits a guard that seldom
  // fails. In a gang that spans rows, guards fail often.
  if (const auto Step = vectorStep(Load, Flow.shape(Address), !Active.isFull(), Level))
    return B.either(
        guard(Address), [&] { return loadAffine(Load, *Step, Active); },
        [&] { return SpansRows ? gather(Load, Active) : laneByLane(Load, Active); });
  return gather(Load, Active);
}

Value *Widener::gather(LoadInst &Load, Mask Active) {
  if (Level < Isa::Avx2 || Load.getDataLayout().getTypeStoreSize(Load.getType()) < 4)
    return eachLane(Load, Active);
  Value *Address = Load.getPointerOperand();
  Type *Ty = wide(Load.getType());
  return likeOriginal(B.CreateMaskedGather(Ty, vector(Address), Load.getAlign(), Active.Lanes,
                                           Constant::getNullValue(Ty)),
                      Load);
}

Value *Widener::loadAffine(LoadInst &Load, int64_t Step, Mask Active) {
  if (Step == 0)
    return splat(copy(Load, [&](Value *V) { return first(V); }));
  Type *Ty = wide(Load.getType());
  const auto Run = [&](int64_t From, Value *Lanes) -> Instruction * {
    Value *Address = B.CreateConstGEP1_64(Load.getType(), first(Load.getPointerOperand()), From);
    if (Active.isFull() || (Step == 1 && isLanesOwn(Load)))
      return B.CreateAlignedLoad(Ty, Address, runAlignment(Load));
    // Zeros keep denormals, which are slow, out of the inactive lanes.
    return B.CreateMaskedLoad(Ty, Address, runAlignment(Load), Lanes, Constant::getNullValue(Ty));
  };
  if (Step == 1)
    return likeOriginal(Run(0, Active.Lanes), Load);
  if (Step == -1)
    return B.CreateVectorReverse(
        likeOriginal(Run(1 - int64_t{Width}, B.CreateVectorReverse(Active.Lanes)), Load));

  // These runs hold other members of a structure too, so the original's type is not true of them.
  // The last overlaps the one before, so as to end at the last lane's element.
  assert(Active.isFull() && "an inactive lane's element may not exist");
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
  if (Flow.shape(Address).isUniform())
    storeLastLane(Store, Active);
  else if (!Store.isSimple() || !isPackable(Store.getValueOperand()->getType()))
    laneByLane(Store, Active);
  else if (const auto Step = vectorStep(Store, Flow.shape(Address), !Active.isFull(), Level))
    B.when(
        guard(Address), [&] { storeAffine(Store, *Step, Active); },
        [&] { laneByLane(Store, Active); }, /*Likely=*/true);
  else
    eachLane(Store, Active);
}

/// Of several stores to one address, only the last work-item's would stay.
void Widener::storeLastLane(StoreInst &Store, Mask Active) {
  Value *Last = B.CreateSub(B.getIntN(Width, Width - 1),
                            B.CreateBinaryIntrinsic(Intrinsic::ctlz, Active.Bits, B.getTrue()));
  Value *Stored = lane(Store.getValueOperand(), Last);
  Instruction *Copy = copy(Store, [&](Value *) { return Stored; });
  Copy->setOperand(StoreInst::getPointerOperandIndex(), first(Store.getPointerOperand()));
}

void Widener::storeAffine(StoreInst &Store, int64_t Step, Mask Active) {
  if (Step == 0)
    return storeLastLane(Store, Active);
  assert(std::abs(Step) == 1 && "a vector store would overwrite what lies between the lanes");
  Value *Scalar = Store.getValueOperand(), *Address = first(Store.getPointerOperand());
  Value *Data = vector(Scalar), *Lanes = Active.Lanes;
  if (Step < 0) {
    Address = B.CreateConstGEP1_64(Scalar->getType(), Address, 1 - int64_t{Width});
    Data = B.CreateVectorReverse(Data);
    Lanes = B.CreateVectorReverse(Lanes);
  }
  // Masked stores are slow on many processors, and hide the value from the optimiser.
  const bool Blends = !Active.isFull() && Step == 1 && isLanesOwn(Store);
  if (Blends)
    Data = blend(Active, Data, B.CreateAlignedLoad(Data->getType(), Address, runAlignment(Store)));
  if (Active.isFull() || Blends)
    likeOriginal(B.CreateAlignedStore(Data, Address, runAlignment(Store)), Store);
  else
    likeOriginal(B.CreateMaskedStore(Data, Address, runAlignment(Store), Lanes), Store);
}

/// Like laneByLane, but with no loop if all lanes are active.
Value *Widener::eachLane(Instruction &I, Mask Active) {
  if (!Active.isFull())
    return laneByLane(I, Active);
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
    const bool IsPlain = Update.getSyncScopeID() == SyncScope::SingleThread;
    return IsPlain ? eachLane(Update, Active) : laneByLane(Update, Active);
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
