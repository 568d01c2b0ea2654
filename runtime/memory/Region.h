// Boxes of bytes, and how to copy and fill them with few driver calls.
#pragma once

#include "runtime/memory/ByteRange.h"
#include "runtime/scheduler/Work.h"

namespace falx {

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

/// A box at an address.
struct Area {
  /// The box's first byte, and its pitches.
  CopySide Start;
  std::size_t RowBytes = 0, Rows = 1, Slices = 1;

  static Area dense(CopySide Start, std::size_t Bytes);
  /// `Base` is the array's first byte. Rows that follow one another become one.
  static Area within(CopySide Base, const falx_region &Box);

  bool isDense() const { return Rows == 1 && Slices == 1; }
  std::size_t bytes() const { return RowBytes * Rows * Slices; }
  /// The byte with this index in row-major order.
  CopySide at(std::size_t Index) const;
};

/// Both take the first `Bytes` of an area, in row-major order.
CopyWork planCopy(const Area &To, const Area &From, std::size_t Bytes);
FillWork planFill(const Area &To, std::size_t Bytes, std::span<const std::byte> Pattern);

} // namespace falx
