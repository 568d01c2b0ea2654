// Which bytes of one copy of a buffer are up to date.
#pragma once

#include "runtime/memory/ByteRange.h"
#include "runtime/scheduler/SchedulerLock.h"

#include <map>

namespace falx {

/// It describes the copy as it will be once every command submitted so far has run. Each method
/// looks only at the pieces that touch its range.
class ValidRanges {
public:
  bool empty() const { return Pieces.empty(); }
  /// Whether all of `Range` is valid and awaits no transfer.
  bool hasArrived(ByteRange Range) const {
    const auto First = Pieces.upper_bound(Range.Begin);
    return First != Pieces.end() && !First->second.Arrival &&
           ByteRange{First->second.Begin, First->first}.contains(Range);
  }
  /// The parts of `Range` that are stale.
  SmallVector<ByteRange, 4> gaps(ByteRange Range) const;

  /// Calls `Visit` with each valid part of `Range`, in order, and with the transfer that brings
  /// that part. Where that is null, the part has arrived, or one of the buffer's writers makes it.
  template <typename Function> void visit(ByteRange Range, Function Visit) const {
    if (Range.empty())
      return;
    for (auto Each = Pieces.upper_bound(Range.Begin);
         Each != Pieces.end() && Each->second.Begin < Range.End; ++Each)
      Visit(Range.intersection({Each->second.Begin, Each->first}), Each->second.Arrival.get());
  }

  /// `Arrival` is the transfer that brings the bytes, or null.
  void add(ByteRange Range, Ref<Command> Arrival, SchedulerLock &Lock);
  void erase(ByteRange Range, SchedulerLock &Lock);
  /// Forgets the finished transfers to `Range`. The bytes of one that failed are stale again.
  void forgetArrivals(ByteRange Range, SchedulerLock &Lock);

private:
  struct Piece {
    std::size_t Begin = 0;
    Ref<Command> Arrival;
  };
  using ByEnd = std::map<std::size_t, Piece>;

  ByEnd::iterator mergeWithNeighbours(ByEnd::iterator Middle);

  /// They are disjoint. With each listed by its end, upper_bound finds the first that reaches a
  /// byte.
  ByEnd Pieces;
};

} // namespace falx
