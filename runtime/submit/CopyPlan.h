// Copies and fills boxes of bytes with few driver calls.
#pragma once

#include "runtime/memory/ByteRange.h"
#include "runtime/scheduler/Work.h"

namespace falx {

/// A box at an address.
struct Area {
  /// The box's first byte, and its pitches.
  CopySide Start;
  std::size_t RowBytes = 0, Rows = 1, Slices = 1;

  static Area dense(CopySide Start, std::size_t Bytes);
  /// Rows that start `Pitch` bytes apart.
  static Area rows(CopySide Start, std::size_t RowBytes, std::size_t Rows, std::size_t Pitch);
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
