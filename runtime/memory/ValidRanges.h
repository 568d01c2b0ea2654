// Which bytes of one copy of a buffer are up to date.
#pragma once

#include "runtime/memory/ByteRange.h"
#include "runtime/scheduler/GraphEdit.h"

namespace falx {

/// It describes the copy as it will be once every command submitted so far has run.
class ValidRanges {
public:
  struct Piece {
    ByteRange Range;
    /// The transfer that brings the bytes. Without one, the buffer's write leaves do.
    Ref<Command> Arrival;
  };

  /// In order and disjoint.
  std::span<const Piece> pieces() const { return Pieces; }
  /// The parts of `Range` that are stale.
  SmallVector<ByteRange, 4> gaps(ByteRange Range) const;

  void add(ByteRange Range, Ref<Command> Arrival, GraphEdit &Edit);
  void erase(ByteRange Range, GraphEdit &Edit);
  /// Forgets finished transfers. The bytes of one that failed are stale again.
  void forgetArrivals(GraphEdit &Edit);

private:
  void mergeNeighbours();

  std::vector<Piece> Pieces;
};

} // namespace falx
