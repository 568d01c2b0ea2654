#include "runtime/memory/coherence/ValidRanges.h"

namespace falx {

SmallVector<ByteRange, 4> ValidRanges::gaps(ByteRange Range) const {
  SmallVector<ByteRange, 4> Gaps;
  std::size_t Next = Range.Begin;
  visit(Range, [&](ByteRange Valid, const Command *) {
    if (Next < Valid.Begin)
      Gaps.push_back({Next, Valid.Begin});
    Next = Valid.End;
  });
  if (Next < Range.End)
    Gaps.push_back({Next, Range.End});
  return Gaps;
}

void ValidRanges::add(ByteRange Range, Ref<Command> Arrival, SchedulerLock &Lock) {
  if (Range.empty())
    return;
  erase(Range, Lock);
  assert(!Pieces.contains(Range.End) && "pieces are disjoint");
  mergeWithNeighbours(Pieces.insert({Range.End, {Range.Begin, std::move(Arrival)}}).first);
}

void ValidRanges::erase(ByteRange Range, SchedulerLock &Lock) {
  if (Range.empty())
    return;
  for (auto Each = Pieces.upper_bound(Range.Begin);
       Each != Pieces.end() && Each->second.Begin < Range.End;) {
    Piece &Cut = Each->second;
    if (Cut.Begin < Range.Begin)
      Pieces.insert(Each, {Range.Begin, Cut});
    if (Each->first > Range.End) {
      Cut.Begin = Range.End;
      return;
    }
    Lock.dropLater(std::move(Cut.Arrival));
    Each = Pieces.erase(Each);
  }
}

void ValidRanges::forgetArrivals(ByteRange Range, SchedulerLock &Lock) {
  for (auto Each = Pieces.upper_bound(Range.Begin);
       Each != Pieces.end() && Each->second.Begin < Range.End;) {
    Ref<Command> &Arrival = Each->second.Arrival;
    if (!Arrival || !Arrival->isKnownComplete()) {
      ++Each;
      continue;
    }
    const bool HasFailed = Arrival->state() == CommandState::Failed;
    Lock.dropLater(std::move(Arrival));
    Each = HasFailed ? Pieces.erase(Each) : std::next(mergeWithNeighbours(Each));
  }
}

/// Joins pieces that touch and await no transfer. Returns the piece that now holds `Middle`'s
/// bytes.
ValidRanges::ByEnd::iterator ValidRanges::mergeWithNeighbours(ByEnd::iterator Middle) {
  const auto Join = [this](ByEnd::iterator Left, ByEnd::iterator Right) {
    if (Left->first != Right->second.Begin || Left->second.Arrival || Right->second.Arrival)
      return false;
    Right->second.Begin = Left->second.Begin;
    Pieces.erase(Left);
    return true;
  };
  if (Middle != Pieces.begin())
    Join(std::prev(Middle), Middle);
  const auto Next = std::next(Middle);
  return Next != Pieces.end() && Join(Middle, Next) ? Next : Middle;
}

} // namespace falx
