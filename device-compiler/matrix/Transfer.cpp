// Loads and stores.
//
// Each lane reads or writes its own elements, with one access for a run that lies along a row of
// memory. These are ordinary accesses, so the checked mode and the CPU's vectoriser need to know
// nothing of matrices. A device whose quick accesses need alignment gets a test of the pointer and
// the stride, which folds away where they are known.
#include "device-compiler/matrix/Operations.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace falx::compiler::matrix {
namespace {

constexpr unsigned AlignmentToLoadTogether = 16;

class Transfer {
public:
  Transfer(const Site &Here, const Layout &How, const Memory &Where)
      : Here(Here), B(Here.B), How(How), Where(Where), Each(typeOf(How.Of.element, B)),
        Bytes(bytesOf(How.Of.element)) {
    // A run must be wholly inside the matrix or wholly outside.
    if (How.LinesAreRows != Where.IsColumnMajor && How.lineLength() % How.Run == 0)
      Width = How.Run;
  }

  Values load() const {
    const auto Loosely = [&] { return loadRuns(Align(Bytes)); };
    if (Here.Device.canLoadTogether(How, Where))
      return ifAligned(
          AlignmentToLoadTogether,
          [&] { return Here.Device.loadTogether(B, How, Here.Lane, Where); }, Loosely);
    if (!gainsFromAlignment())
      return Loosely();
    return ifAligned(Width * Bytes, [&] { return loadRuns(Align(Width * Bytes)); }, Loosely);
  }

  void store(const Values &Slots) const {
    const auto Loosely = [&] { return storeRuns(Slots, Align(Bytes)); };
    if (gainsFromAlignment())
      ifAligned(Width * Bytes, [&] { return storeRuns(Slots, Align(Width * Bytes)); }, Loosely);
    else
      Loosely();
  }

private:
  bool gainsFromAlignment() const { return Width > 1 && Here.Device.needsAlignment(); }

  /// Takes `Quick` if every row of memory is so aligned. The whole sub-group goes the same way.
  Values ifAligned(unsigned Alignment, function_ref<Values()> Quick,
                   function_ref<Values()> Otherwise) const {
    Value *Bits = B.CreateOr(B.CreatePtrToInt(Where.Start, B.getInt64Ty()),
                             B.CreateMul(Where.Stride, B.getInt64(Bytes)));
    Instruction *Next = &*B.GetInsertPoint(), *ThenEnd = nullptr, *ElseEnd = nullptr;
    SplitBlockAndInsertIfThenElse(B.CreateIsNull(B.CreateAnd(Bits, Alignment - 1)),
                                  Next->getIterator(), &ThenEnd, &ElseEnd);
    B.SetInsertPoint(ThenEnd);
    const Values Then = Quick();
    Value *FromThen = Then.empty() ? nullptr : pack(B, Then);
    B.SetInsertPoint(ElseEnd);
    const Values Else = Otherwise();
    Value *FromElse = Else.empty() ? nullptr : pack(B, Else);
    B.SetInsertPoint(Next);
    if (!FromThen)
      return {};
    // As one vector, narrow elements stay packed in their registers.
    PHINode *Either = B.CreatePHI(FromThen->getType(), 2);
    Either->addIncoming(FromThen, ThenEnd->getParent());
    Either->addIncoming(FromElse, ElseEnd->getParent());
    return unpack(B, Either, Each);
  }

  Value *offsetOf(Position At) const {
    Value *Major = B.CreateZExt(Where.IsColumnMajor ? At.Column : At.Row, B.getInt64Ty());
    Value *Minor = B.CreateZExt(Where.IsColumnMajor ? At.Row : At.Column, B.getInt64Ty());
    return B.CreateAdd(B.CreateMul(Major, Where.Stride), Minor);
  }

  /// Where `Holds` is false this gives the first element, which is always safe to read.
  Value *addressOf(unsigned Slot, Value *Holds) const {
    Value *OfLane = offsetOf(How.lanePart(B, Here.Lane));
    Value *OfSlot = offsetOf(How.slotPart(B, B.getInt32(Slot)));
    if (Holds == B.getTrue())
      return B.CreateGEP(Each, B.CreateGEP(Each, Where.Start, OfLane), OfSlot);
    return B.CreateGEP(Each, Where.Start,
                       B.CreateSelect(Holds, B.CreateAdd(OfLane, OfSlot), B.getInt64(0)));
  }

  Values loadRuns(Align Alignment) const {
    Type *Run = Width == 1 ? Each : FixedVectorType::get(Each, Width);
    Values Slots;
    for (unsigned Slot = 0; Slot < How.slots(); Slot += Width) {
      Value *Holds = How.holds(B, Here.Lane, B.getInt32(Slot));
      Value *Loaded = Constant::getNullValue(Run);
      if (Holds != B.getFalse())
        Loaded = B.CreateAlignedLoad(Run, addressOf(Slot, Holds), Alignment);
      Slots.append(unpack(B, Loaded, Each));
    }
    return Slots;
  }

  /// Returns nothing, in the form that ifAligned takes.
  Values storeRuns(ArrayRef<Value *> Slots, Align Alignment) const {
    Instruction *Next = &*B.GetInsertPoint();
    for (unsigned Slot = 0; Slot < How.slots(); Slot += Width) {
      Value *Holds = How.holds(B, Here.Lane, B.getInt32(Slot));
      if (Holds == B.getFalse())
        continue;
      if (Holds != B.getTrue())
        B.SetInsertPoint(SplitBlockAndInsertIfThen(Holds, Next->getIterator(), false));
      B.CreateAlignedStore(Width == 1 ? Slots[Slot] : pack(B, Slots.slice(Slot, Width)),
                           addressOf(Slot, B.getTrue()), Alignment);
      B.SetInsertPoint(Next);
    }
    return {};
  }

  const Site &Here;
  Builder &B;
  const Layout &How;
  const Memory &Where;
  Type *Each;
  unsigned Bytes;
  /// The elements in each access.
  unsigned Width = 1;
};

} // namespace

Fragment load(const Site &Here, const Layout &How, const Memory &From) {
  return {How, Transfer(Here, How, From).load()};
}

void store(const Site &Here, const Fragment &Matrix, const Memory &To) {
  Transfer(Here, Matrix, To).store(Matrix.Slots);
}

} // namespace falx::compiler::matrix
