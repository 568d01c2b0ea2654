// A run of a buffer's bytes.
#pragma once

#include <algorithm>
#include <cstddef>

namespace falx {

struct ByteRange {
  std::size_t Begin = 0, End = 0;

  std::size_t size() const { return End - Begin; }
  bool empty() const { return Begin >= End; }
  bool contains(ByteRange Other) const { return Begin <= Other.Begin && Other.End <= End; }
  bool overlaps(ByteRange Other) const { return !intersection(Other).empty(); }
  ByteRange intersection(ByteRange Other) const {
    return {std::max(Begin, Other.Begin), std::min(End, Other.End)};
  }
  ByteRange hull(ByteRange Other) const {
    return {std::min(Begin, Other.Begin), std::max(End, Other.End)};
  }
  bool operator==(const ByteRange &) const = default;
};

} // namespace falx
