#include "runtime/scheduler/Work.h"

#include <algorithm>

namespace falx {

void ownBorrowedData(Work &Job) {
  auto *Kernel = std::get_if<KernelWork>(&Job);
  if (!Kernel || Kernel->Kept)
    return;
  const std::size_t ArgumentBytes = Kernel->Argument.size();
  Kernel->Kept = std::make_unique_for_overwrite<std::byte[]>(ArgumentBytes + Kernel->Name.size());
  auto *Name = reinterpret_cast<char *>(Kernel->Kept.get() + ArgumentBytes);
  std::ranges::copy(Kernel->Argument, Kernel->Kept.get());
  std::ranges::copy(Kernel->Name, Name);
  Kernel->Argument = {Kernel->Kept.get(), ArgumentBytes};
  Kernel->Name = {Name, Kernel->Name.size()};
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
