#include "runtime/submit/CopyPlan.h"

namespace falx {

Area Area::dense(CopySide Start, std::size_t Bytes) {
  Start.RowPitch = Start.SlicePitch = Bytes;
  return {Start, Bytes};
}

Area Area::rows(CopySide Start, std::size_t RowBytes, std::size_t Rows, std::size_t Pitch) {
  return within(Start, {{0, 0, 0}, {RowBytes, Rows, 1}, Pitch, Pitch * Rows});
}

Area Area::within(CopySide Base, const falx_region &Box) {
  const ByteRange Bounds = boundingRange(Box);
  Base.Address = static_cast<std::byte *>(Base.Address) + Bounds.Begin;
  if (Bounds.size() == volume(Box))
    return dense(Base, Bounds.size());
  if (Box.extent[1] == 1 || Box.extent[0] == Box.row_pitch) {
    // Each slice is one run of bytes.
    Base.RowPitch = Box.slice_pitch;
    Base.SlicePitch = Box.slice_pitch * Box.extent[2];
    return {Base, Box.extent[0] * Box.extent[1], Box.extent[2]};
  }
  Base.RowPitch = Box.row_pitch;
  Base.SlicePitch = Box.extent[2] == 1 ? Box.row_pitch * Box.extent[1] : Box.slice_pitch;
  return {Base, Box.extent[0], Box.extent[1], Box.extent[2]};
}

CopySide Area::at(std::size_t Index) const {
  const std::size_t Row = Index / RowBytes;
  CopySide Byte = Start;
  Byte.Address = static_cast<std::byte *>(Start.Address) + Row / Rows * Start.SlicePitch +
                 Row % Rows * Start.RowPitch + Index % RowBytes;
  return Byte;
}

/// The start and pitches with which `Any` can be read as rows and slices like those of `Shape`.
/// That is possible if it has the same ones, or is one run of bytes.
static std::optional<CopySide> shapedLike(const Area &Any, const Area &Shape) {
  if (Any.RowBytes == Shape.RowBytes && Any.Rows == Shape.Rows)
    return Any.Start;
  if (!Any.isDense())
    return std::nullopt;
  CopySide Folded = Any.Start;
  Folded.RowPitch = Shape.RowBytes;
  Folded.SlicePitch = Shape.RowBytes * Shape.Rows;
  return Folded;
}

CopyWork planCopy(const Area &To, const Area &From, std::size_t Bytes) {
  CopyWork Plan;
  const Area &Shape = To.isDense() ? From : To;
  const std::optional<CopySide> Target = shapedLike(To, Shape), Origin = shapedLike(From, Shape);
  if (Target && Origin && Shape.bytes() == Bytes) {
    Plan.Parts.push_back({*Target, *Origin, Shape.RowBytes, Shape.Rows, Shape.Slices});
    return Plan;
  }
  for (std::size_t Done = 0; Done < Bytes;) {
    const std::size_t Run = std::min(
        {Bytes - Done, To.RowBytes - Done % To.RowBytes, From.RowBytes - Done % From.RowBytes});
    Plan.Parts.push_back({To.at(Done), From.at(Done), Run});
    Done += Run;
  }
  return Plan;
}

FillWork planFill(const Area &To, std::size_t Bytes, std::span<const std::byte> Pattern) {
  FillWork Plan;
  for (const std::byte Each : Pattern)
    Plan.Pattern.push_back(Each);
  // A driver fills one row a call, and copies any number. So the rows that are done are doubled.
  constexpr std::size_t FewRows = 4;
  if (To.Slices == 1 && To.Rows > FewRows && To.bytes() == Bytes) {
    Plan.Parts.push_back({To.Start, To.RowBytes});
    for (std::size_t Done = 1; Done < To.Rows; Done *= 2)
      Plan.Repeats.push_back(
          {To.at(Done * To.RowBytes), To.Start, To.RowBytes, std::min(Done, To.Rows - Done)});
    return Plan;
  }
  for (std::size_t Done = 0; Done < Bytes; Done += To.RowBytes)
    Plan.Parts.push_back({To.at(Done), std::min(To.RowBytes, Bytes - Done)});
  return Plan;
}

} // namespace falx
