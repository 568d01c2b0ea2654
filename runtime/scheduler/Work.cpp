#include "runtime/scheduler/Work.h"

#include <algorithm>
#include <cassert>

namespace falx {

void KernelWork::keepArgument(std::size_t Bytes) {
  assert(Bytes >= Argument.size());
  auto Copy = std::make_unique<std::byte[]>(Bytes);
  std::ranges::copy(Argument, Copy.get());
  KeptArgument = std::move(Copy);
  Argument = {KeptArgument.get(), Bytes};
}

void ownBorrowedData(Work &Job) {
  if (auto *Kernel = std::get_if<KernelWork>(&Job); Kernel && !Kernel->KeptArgument)
    Kernel->keepArgument(Kernel->Argument.size());
}

std::size_t movedBytes(const Work &Job) {
  std::size_t Bytes = 0;
  if (const auto *Copies = std::get_if<CopyWork>(&Job)) {
    for (const Copy &Part : Copies->Parts)
      Bytes += Part.RowBytes * Part.Rows * Part.Slices;
  } else if (const auto *Fills = std::get_if<FillWork>(&Job)) {
    for (const FillWork::Part &Part : Fills->Parts)
      Bytes += Part.Bytes;
    for (const Copy &Repeat : Fills->Repeats)
      Bytes += Repeat.RowBytes * Repeat.Rows;
  }
  return Bytes;
}

bool blocksCaller(const Work &Job, const BackendFacts &Facts) {
  // All the parts of one job are in the same kinds of memory.
  if (const auto *Copies = std::get_if<CopyWork>(&Job); Copies && !Copies->Parts.empty())
    return Facts.copyBlocks(Copies->Parts[0].To.Kind, Copies->Parts[0].From.Kind);
  if (const auto *Fills = std::get_if<FillWork>(&Job); Fills && !Fills->Parts.empty()) {
    const falx_usm_kind Kind = Fills->Parts[0].To.Kind;
    return Facts.copyBlocks(Kind, Fills->Repeats.empty() ? FALX_USM_DEVICE : Kind);
  }
  const auto *Given = std::get_if<Hint>(&Job);
  return Given && !Given->Advice && Facts.PrefetchBlocks;
}

} // namespace falx
