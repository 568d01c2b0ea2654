// Multiplies matrices, with the device's instructions or with plain arithmetic.
//
// An instruction sums over its depth in some order that is the same for A and B. So it does not
// matter which k a slot has, as long as both have the same k there, and one layout serves
// instructions of every depth. Zeros fill whatever an instruction takes and the matrix lacks.
#include "device-compiler/matrix/Operations.h"

#include <map>

using namespace llvm;

namespace falx::compiler::matrix {
namespace {

/// Drops the bits that a tf32 lacks, so that every device multiplies the same numbers.
void truncateTf32(Builder &B, Fragment &Operand) {
  for (Value *&Each : Operand.Slots)
    Each = B.CreateBitCast(B.CreateAnd(B.CreateBitCast(Each, B.getInt32Ty()), 0xffffe000),
                           B.getFloatTy());
}

void clearPadding(const Site &Here, Fragment &Operand) {
  // Whole lines of padding reach only the padding of the result.
  if (Operand.slotsInBand() * Operand.Sharers == Operand.lineLength())
    return;
  for (auto [Slot, Each] : enumerate(Operand.Slots))
    Each = Here.B.CreateSelect(Operand.holds(Here.B, Here.Lane, Here.B.getInt32(Slot)), Each,
                               Constant::getNullValue(Each->getType()));
}

/// `Count` slots of a band from `First` on, with zeros for those that there are not.
Values slice(const Fragment &Matrix, unsigned Band, unsigned First, unsigned Count) {
  Values Taken(Count, Constant::getNullValue(Matrix.Slots[0]->getType()));
  for (unsigned Index = 0; Index < Count; ++Index)
    if (Band < Matrix.bands() && First + Index < Matrix.slotsInBand())
      Taken[Index] = Matrix.Slots[Band * Matrix.slotsInBand() + First + Index];
  return Taken;
}

/// Makes the part of the result that one band of B and the bands of A from `FirstOfA` give.
void multiplyBands(const Site &Here, const Multiplier &Using, const Fragment &Left,
                   unsigned FirstOfA, const Fragment &Right, unsigned OfB, Fragment &Sums) {
  const unsigned InSquare = Sums.Lines / Sums.Sharers;
  // The band of the accumulator that has a square, and the first slot of it there.
  const auto Square = [&](unsigned OfA) {
    return Sums.LinesAreRows ? std::pair(OfA, OfB * InSquare) : std::pair(OfB, OfA * InSquare);
  };
  const auto BandsOfA = seq(FirstOfA, FirstOfA + Using.BandsOfA);

  Values Partial;
  for (const unsigned OfA : BandsOfA)
    Partial.append(slice(Sums, Square(OfA).first, Square(OfA).second, InSquare));
  for (unsigned First = 0; First < Left.slotsInBand(); First += Using.Depth) {
    Values FromLeft;
    for (const unsigned OfA : BandsOfA)
      FromLeft.append(slice(Left, OfA, First, Using.Depth));
    Partial = Here.Device.multiply(Here.B, Using, Here.Lane, FromLeft,
                                   slice(Right, OfB, First, Using.Depth), Partial);
  }
  for (const auto [Index, Each] : enumerate(Partial)) {
    const auto [Band, First] = Square(FirstOfA + Index / InSquare);
    if (const unsigned InBand = First + Index % InSquare;
        Band < Sums.bands() && InBand < Sums.slotsInBand())
      Sums.Slots[Band * Sums.slotsInBand() + InBand] = Each;
  }
}

Exchange widened(Builder &B, const Fragment &Operand, Element Sum) {
  Values Slots;
  for (Value *Each : Operand.Slots)
    Slots.push_back(convert(B, Each, Operand.Of.element, Sum));
  return {B, Slots};
}

/// A loop over k, in which each lane fetches an element of A for each of its rows and one of B for
/// each of its columns. In every layout, those are in a slot that does not depend on the lane.
void multiplyPlainly(const Site &Here, const Fragment &Left, const Fragment &Right,
                     Fragment &Sums) {
  Builder &B = Here.B;
  const Exchange OfLeft = widened(B, Left, Sums.Of.element);
  const Exchange OfRight = widened(B, Right, Sums.Of.element);
  const Position OfLane = Sums.lanePart(B, Here.Lane);
  const bool OwnsColumns = Sums.Sharers == 1 && !Sums.LinesAreRows;

  Sums.Slots = repeat(B, Left.Of.columns, Sums.Slots, [&](Value *K, Values &Slots) {
    // By the slot's part of the row or column, which is a constant.
    std::map<Value *, Value *> ByRow, ByColumn;
    for (auto [Slot, Sum] : enumerate(Slots)) {
      if (Sums.holds(B, B.getInt32(0), B.getInt32(Slot)) == B.getFalse())
        continue;
      const auto [Row, Column] = Sums.slotPart(B, B.getInt32(Slot));
      Value *&X = ByRow[Row], *&Y = ByColumn[Column];
      if (!X)
        X = OfLeft.read(Left.slotOf(B, {Row, K}),
                        Left.laneOf(B, {B.CreateAdd(OfLane.Row, Row), K}));
      if (!Y)
        Y = OfRight.read(Right.slotOf(B, {K, Column}),
                         OwnsColumns ? nullptr
                                     : Right.laneOf(B, {K, B.CreateAdd(OfLane.Column, Column)}));
      Sum = Sum->getType()->isIntegerTy()
                ? B.CreateAdd(B.CreateMul(X, Y), Sum)
                : B.CreateIntrinsic(Intrinsic::fmuladd, {Sum->getType()}, {X, Y, Sum});
    }
  });
}

} // namespace

const Multiplier *chooseMultiplier(const Hardware &Device, const Layout &Left, const Layout &Right,
                                   Element Sum) {
  if (Sum != sumTypeOf(Left.Of.element))
    return nullptr;
  // The deepest that the operands fill, or else the shallowest.
  const Multiplier *Best = nullptr;
  for (const Multiplier &Each : Device.multipliers())
    if (Each.A == Left.Of.element && Each.B == Right.Of.element &&
        (!Best || Each.Depth <= Left.slotsInBand()))
      Best = &Each;
  return Best;
}

void multiplyAdd(const Site &Here, const Multiplier *Using, Fragment Left, Fragment Right,
                 Fragment &Sums) {
  for (Fragment *Operand : {&Left, &Right}) {
    if (Operand->Of.element == Element::tf32)
      truncateTf32(Here.B, *Operand);
    if (Using)
      clearPadding(Here, *Operand);
  }
  if (!Using)
    return multiplyPlainly(Here, Left, Right, Sums);
  for (unsigned OfA = 0; OfA < Left.bands(); OfA += Using->BandsOfA)
    for (unsigned OfB = 0; OfB < Right.bands(); ++OfB)
      multiplyBands(Here, *Using, Left, OfA, Right, OfB, Sums);
}

} // namespace falx::compiler::matrix
