// A run of a buffer's bytes.
#pragma once

#include <falx/memory.h>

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
  /// The smallest range that contains both.
  ByteRange hull(ByteRange Other) const {
    return {std::min(Begin, Other.Begin), std::max(End, Other.End)};
  }
  bool operator==(const ByteRange &) const = default;
};

inline std::size_t volume(const falx_region &Box) {
  return Box.extent[0] * Box.extent[1] * Box.extent[2];
}

/// From the box's first byte to its last.
inline ByteRange boundingRange(const falx_region &Box) {
  if (volume(Box) == 0)
    return {};
  const std::size_t First =
      Box.offset[0] + Box.offset[1] * Box.row_pitch + Box.offset[2] * Box.slice_pitch;
  return {First, First + Box.extent[0] + (Box.extent[1] - 1) * Box.row_pitch +
                     (Box.extent[2] - 1) * Box.slice_pitch};
}

} // namespace falx
