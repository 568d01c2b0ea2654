#include "runtime/backends/gpu/Fills.h"

#include "runtime/backends/Pattern.h"

#include <cassert>

namespace falx::gpu {

/// The size of the driver's own fill that does the job, if one does.
static std::optional<std::size_t> nativePatternBytes(const Fill &Work) {
  const std::size_t Length = Work.Pattern.size();
  for (const std::size_t Period : {1, 2, 4})
    if (Length % Period == 0 && reinterpret_cast<std::uintptr_t>(Work.To.Address) % Period == 0 &&
        std::ranges::equal(Work.Pattern.first(Length - Period), Work.Pattern.subspan(Period)))
      return Period;
  return std::nullopt;
}

/// At least `Bytes` of whole patterns. Drivers copy fastest between addresses that are aligned
/// alike, so it is a multiple of 256 too, unless the pattern is long.
static std::size_t wholePatterns(const Fill &Work, std::size_t Bytes) {
  constexpr std::size_t Alignment = 256;
  return roundUp(Bytes, Work.Pattern.size() * (Work.Pattern.size() <= Alignment ? Alignment : 1));
}

/// Uploads the start, and lets the device double it. A gigabyte takes 15 calls, and each writes
/// whole cache lines, which strided fills do not.
static Status fillByDoubling(GpuDriver &Driver, GpuStream &Stream, const Fill &Work) {
  std::size_t Done = std::min(Work.Bytes, wholePatterns(Work, 64 << 10));
  const Result<CopySide> Start = Stream.uploads().reserve(Done);
  if (Start.failed())
    return Start.status();
  fillBytes(Start->Address, Done, Work.Pattern.data(), Work.Pattern.size());
  Status Outcome = Driver.copy(Stream.Native, Work.To, *Start, Done);
  for (; Done < Work.Bytes && !Outcome.failed(); Done *= 2)
    Outcome = Driver.copy(Stream.Native, advanced(Work.To, Done), Work.To,
                          std::min(Done, Work.Bytes - Done));
  return Outcome;
}

/// Fills a piece of device memory, and copies that over the target. A copy from device memory never
/// blocks, as one within host or shared memory may.
static Status fillFromDevice(GpuDriver &Driver, GpuStream &Stream, const Fill &Work) {
  const std::size_t PieceBytes = std::min(Work.Bytes, wholePatterns(Work, 2 << 20));
  const Result<CopySide> Piece = Stream.uploads().reserveOnDevice(PieceBytes);
  if (Piece.failed())
    return Piece.status();
  Status Outcome = fillByDoubling(Driver, Stream, {*Piece, PieceBytes, Work.Pattern});
  for (std::size_t Done = 0; Done < Work.Bytes && !Outcome.failed(); Done += PieceBytes)
    Outcome = Driver.copy(Stream.Native, advanced(Work.To, Done), *Piece,
                          std::min(PieceBytes, Work.Bytes - Done));
  return Outcome;
}

Status addFill(GpuDriver &Driver, GpuStream &Stream, Fill Work) {
  if (Work.Bytes == 0)
    return Status::ok();
  assert(!Work.Pattern.empty() && Work.Bytes % Work.Pattern.size() == 0);
  if (Work.To.Kind == FALX_USM_UNKNOWN &&
      Driver.isPageable(Stream.Native.Device, Work.To.Address)) {
    Status Reached = Driver.synchronize(Stream.Native);
    if (!Reached.failed())
      fillBytes(Work.To.Address, Work.Bytes, Work.Pattern.data(), Work.Pattern.size());
    return Reached;
  }
  const std::optional<std::size_t> Period = nativePatternBytes(Work);
  const std::uintptr_t Start = reinterpret_cast<std::uintptr_t>(Work.To.Address);
  if (Period && (Start | Work.Bytes) % Driver.facts().FillUnit == 0) {
    Work.Pattern = Work.Pattern.first(*Period);
    return Driver.fill(Stream.Native, Work);
  }
  const std::lock_guard Guard(Stream.UploadsLock);
  return Driver.facts().copyBlocks(Work.To.Kind, FALX_USM_HOST)
             ? fillFromDevice(Driver, Stream, Work)
             : fillByDoubling(Driver, Stream, Work);
}

} // namespace falx::gpu
