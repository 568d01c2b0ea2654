#include "runtime/memory/ValidRanges.h"

namespace falx {

SmallVector<ByteRange, 4> ValidRanges::gaps(ByteRange Range) const {
  SmallVector<ByteRange, 4> Gaps;
  for (const Piece &Each : Pieces) {
    if (!Each.Range.overlaps(Range))
      continue;
    if (Range.Begin < Each.Range.Begin)
      Gaps.push_back({Range.Begin, Each.Range.Begin});
    Range.Begin = Each.Range.End;
  }
  if (!Range.empty())
    Gaps.push_back(Range);
  return Gaps;
}

void ValidRanges::add(ByteRange Range, Ref<Command> Arrival, GraphEdit &Edit) {
  const auto SaysSoAlready = [&](const Piece &Each) {
    return Each.Range.contains(Range) && Each.Arrival == Arrival.get();
  };
  if (Range.empty() || std::ranges::any_of(Pieces, SaysSoAlready))
    return;
  erase(Range, Edit);
  const auto After = std::ranges::find_if(
      Pieces, [&](const Piece &Each) { return Each.Range.Begin >= Range.End; });
  Pieces.insert(After, {Range, std::move(Arrival)});
  mergeNeighbours();
}

void ValidRanges::erase(ByteRange Range, GraphEdit &Edit) {
  for (auto Each = Pieces.begin(); Each != Pieces.end();) {
    if (!Each->Range.overlaps(Range)) {
      ++Each;
      continue;
    }
    Piece Cut = std::move(*Each);
    Each = Pieces.erase(Each);
    for (const ByteRange Rest :
         {ByteRange{Cut.Range.Begin, Range.Begin}, ByteRange{Range.End, Cut.Range.End}})
      if (!Rest.empty())
        Each = Pieces.insert(Each, {Rest, Cut.Arrival}) + 1;
    Edit.discard(std::move(Cut.Arrival));
  }
}

void ValidRanges::forgetArrivals(GraphEdit &Edit) {
  bool Changed = false;
  for (Piece &Each : Pieces) {
    if (!Each.Arrival || !Each.Arrival->isKnownComplete())
      continue;
    if (Each.Arrival->state() == CommandState::Failed)
      Each.Range = {};
    Edit.discard(std::move(Each.Arrival));
    Changed = true;
  }
  if (Changed)
    mergeNeighbours();
}

void ValidRanges::mergeNeighbours() {
  Piece *Kept = nullptr;
  for (Piece &Each : Pieces) {
    if (Kept && Kept->Range.End == Each.Range.Begin && !Kept->Arrival && !Each.Arrival)
      Kept->Range.End = std::exchange(Each.Range, {}).End;
    else if (!Each.Range.empty())
      Kept = &Each;
  }
  std::erase_if(Pieces, [](const Piece &Each) { return Each.Range.empty(); });
}

} // namespace falx
