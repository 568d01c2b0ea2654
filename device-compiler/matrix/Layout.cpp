#include "device-compiler/matrix/Layout.h"

using namespace llvm;

namespace falx::compiler::matrix {
namespace {

Value *quotient(Builder &B, Value *V, unsigned By) {
  return By == 1 ? V : B.CreateUDiv(V, B.getInt32(By));
}

Value *remainder(Builder &B, Value *V, unsigned By) {
  return By == 1 ? B.getInt32(0) : B.CreateURem(V, B.getInt32(By));
}

Value *times(Builder &B, Value *V, unsigned By) {
  return By == 1 ? V : B.CreateMul(V, B.getInt32(By));
}

Position position(const Spread &How, Value *Line, Value *Along) {
  return How.LinesAreRows ? Position{Line, Along} : Position{Along, Line};
}

/// The line, and the place along it.
std::pair<Value *, Value *> split(const Spread &How, Position At) {
  return How.LinesAreRows ? std::pair(At.Row, At.Column) : std::pair(At.Column, At.Row);
}

} // namespace

Position Layout::lanePart(Builder &B, Value *Lane) const {
  // With one lane on each line, the CPU's vectoriser must see that the lines are consecutive.
  if (Sharers == 1)
    return position(*this, Lane, B.getInt32(0));
  Value *Line = SharersAreAdjacent ? quotient(B, Lane, Sharers) : remainder(B, Lane, Lines);
  Value *Sharer = SharersAreAdjacent ? remainder(B, Lane, Sharers) : quotient(B, Lane, Lines);
  return position(*this, Line, times(B, Sharer, Run));
}

Position Layout::slotPart(Builder &B, Value *Slot) const {
  Value *InBand = remainder(B, Slot, slotsInBand());
  Value *TurnStart = times(B, quotient(B, InBand, Run), Sharers * Run);
  return position(*this, times(B, quotient(B, Slot, slotsInBand()), Lines),
                  B.CreateAdd(TurnStart, remainder(B, InBand, Run)));
}

Position Layout::positionOf(Builder &B, Value *Lane, Value *Slot) const {
  const Position First = lanePart(B, Lane), Second = slotPart(B, Slot);
  return {B.CreateAdd(First.Row, Second.Row), B.CreateAdd(First.Column, Second.Column)};
}

Value *Layout::laneOf(Builder &B, Position At) const {
  const auto [Line, Along] = split(*this, At);
  Value *InBand = remainder(B, Line, Lines);
  Value *Sharer = remainder(B, quotient(B, Along, Run), Sharers);
  return SharersAreAdjacent ? B.CreateAdd(times(B, InBand, Sharers), Sharer)
                            : B.CreateAdd(times(B, Sharer, Lines), InBand);
}

Value *Layout::slotOf(Builder &B, Position At) const {
  const auto [Line, Along] = split(*this, At);
  Value *InBand =
      B.CreateAdd(times(B, quotient(B, Along, Sharers * Run), Run), remainder(B, Along, Run));
  return B.CreateAdd(times(B, quotient(B, Line, Lines), slotsInBand()), InBand);
}

Value *Layout::holds(Builder &B, Value *Lane, Value *Slot) const {
  const auto IsInside = [&](Value *OfLane) {
    const Position At = positionOf(B, OfLane, Slot);
    return B.CreateAnd(B.CreateICmpULT(At.Row, B.getInt32(Of.rows)),
                       B.CreateICmpULT(At.Column, B.getInt32(Of.columns)));
  };
  // The last lane is the furthest down and across, and the first is the nearest.
  if (!hasPadding() || (isa<Constant>(Slot) && IsInside(B.getInt32(lanes() - 1)) == B.getTrue()))
    return B.getTrue();
  if (isa<Constant>(Slot) && IsInside(B.getInt32(0)) == B.getFalse())
    return B.getFalse();
  return IsInside(Lane);
}

} // namespace falx::compiler::matrix
