// Which lane of a sub-group holds each element of a matrix, and in which slot of its fragment.
#pragma once

#include "device-compiler/matrix/Elements.h"

namespace falx::compiler::matrix {

using Kind = sycl::detail::matrix_kind;
using Role = sycl::detail::matrix_use;

/// How the lanes share out a matrix. A *line* is a row or a column. The lanes cover `Lines` lines
/// at once, which is a *band*, with `Sharers` lanes on each. Those take turns along their line, and
/// each takes `Run` elements in a turn.
struct Spread {
  bool LinesAreRows = false;
  unsigned Lines = 1, Sharers = 1, Run = 1;
  /// Whether the lanes that share a line have consecutive ids. If not, they are `Lines` apart.
  bool SharersAreAdjacent = false;

  bool operator==(const Spread &) const = default;
};

/// Two i32 values.
struct Position {
  llvm::Value *Row, *Column;
};

/// The slots go band by band, and along the line within a band. Where the lanes reach beyond the
/// matrix, their slots are *padding*, which may hold any value but poison.
///
/// The functions that take a builder give constants for constants.
struct Layout : Spread {
  Kind Of;

  unsigned lineCount() const { return LinesAreRows ? Of.rows : Of.columns; }
  unsigned lineLength() const { return LinesAreRows ? Of.columns : Of.rows; }
  unsigned bands() const { return llvm::divideCeil(lineCount(), Lines); }
  unsigned slotsInBand() const { return llvm::divideCeil(lineLength(), Sharers * Run) * Run; }
  unsigned slots() const { return bands() * slotsInBand(); }
  unsigned lanes() const { return Lines * Sharers; }
  bool hasPadding() const { return slots() * lanes() != Of.rows * Of.columns; }

  /// An element's position is the sum of its lane's part and its slot's.
  Position lanePart(Builder &B, llvm::Value *Lane) const;
  Position slotPart(Builder &B, llvm::Value *Slot) const;
  Position positionOf(Builder &B, llvm::Value *Lane, llvm::Value *Slot) const;

  llvm::Value *laneOf(Builder &B, Position At) const;
  llvm::Value *slotOf(Builder &B, Position At) const;

  /// Whether the slot is not padding.
  llvm::Value *holds(Builder &B, llvm::Value *Lane, llvm::Value *Slot) const;
};

/// A matrix, as the values in one lane's slots.
struct Fragment : Layout {
  Values Slots = {};
};

} // namespace falx::compiler::matrix
