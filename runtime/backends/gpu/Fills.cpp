#include "runtime/backends/gpu/Fills.h"

#include "runtime/backends/Common.h"
#include "runtime/backends/Pattern.h"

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

/// Uploads the start, and lets the device double it. A gigabyte takes 15 calls, and each writes
/// whole cache lines, which strided fills do not.
static Status fillByDoubling(Driver &Api, Handle Stream, Uploads &Staging, const Fill &Work) {
  constexpr std::size_t SeedBytes = 64 << 10, Alignment = 256;
  // Drivers copy fastest between addresses that are aligned alike.
  const std::size_t Unit = Work.Pattern.size() * (Work.Pattern.size() <= Alignment ? Alignment : 1);
  std::size_t Done = std::min(Work.Bytes, roundUp(SeedBytes, Unit));
  const Result<CopySide> Seed = Staging.reserve(Done);
  if (Seed.failed())
    return Seed.status();
  fillBytes(Seed->Address, Done, Work.Pattern.data(), Work.Pattern.size());
  Status Outcome = Api.copy(Stream, Work.To, *Seed, Done);
  for (; Done < Work.Bytes && !Outcome.failed(); Done *= 2)
    Outcome = Api.copy(Stream, advanced(Work.To, Done), Work.To, std::min(Done, Work.Bytes - Done));
  return Outcome;
}

Status addFill(Driver &Api, Handle Stream, Uploads &Staging, Fill Work) {
  if (Work.Bytes == 0)
    return Status::ok();
  if (Work.To.Kind == FALX_USM_UNKNOWN && Api.isPageable(Stream.Device, Work.To.Address)) {
    Status Reached = Api.synchronize(Stream);
    if (!Reached.failed())
      fillBytes(Work.To.Address, Work.Bytes, Work.Pattern.data(), Work.Pattern.size());
    return Reached;
  }
  const std::optional<std::size_t> Period = nativePatternBytes(Work);
  const std::uintptr_t Start = reinterpret_cast<std::uintptr_t>(Work.To.Address);
  if (!Period || (Start | Work.Bytes) % Api.facts().FillUnit != 0)
    return fillByDoubling(Api, Stream, Staging, Work);
  Work.Pattern = Work.Pattern.first(*Period);
  return Api.fill(Stream, Work);
}

} // namespace falx::gpu
