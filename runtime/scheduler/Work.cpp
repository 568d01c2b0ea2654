#include "runtime/scheduler/Work.h"

#include <algorithm>

namespace falx {

void KernelWork::keepArgument(std::size_t Bytes) {
  auto Copy = std::make_unique<std::byte[]>(Bytes);
  std::ranges::copy(Argument, Copy.get());
  Kept = std::move(Copy);
  Argument = {Kept.get(), Bytes};
}

void ownBorrowedData(Work &Job) {
  if (auto *Kernel = std::get_if<KernelWork>(&Job); Kernel && !Kernel->Kept)
    Kernel->keepArgument(Kernel->Argument.size());
}

std::size_t pageableBytes(const Work &Job) {
  std::size_t Bytes = 0;
  if (const auto *Copies = std::get_if<CopyWork>(&Job)) {
    for (const Copy &Part : Copies->Parts)
      if (Part.To.Kind == FALX_USM_UNKNOWN || Part.From.Kind == FALX_USM_UNKNOWN)
        Bytes += Part.RowBytes * Part.Rows * Part.Slices;
  } else if (const auto *Fills = std::get_if<FillWork>(&Job)) {
    for (const FillWork::Part &Part : Fills->Parts)
      if (Part.To.Kind == FALX_USM_UNKNOWN)
        Bytes += Part.Bytes;
  }
  return Bytes;
}

} // namespace falx
