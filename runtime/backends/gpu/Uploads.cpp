#include "runtime/backends/gpu/Uploads.h"

#include "runtime/backends/Common.h"

#include <algorithm>
#include <bit>

namespace falx::gpu {

static constexpr std::size_t BlockBytes = 512 << 10, Alignment = 256;

Uploads::~Uploads() {
  for (const Block &Each : Pinned) {
    Api.destroyEvent(Each.Event);
    (void)Api.deallocate(Stream.Device, FALX_USM_HOST, Each.Memory);
  }
  for (const Block &Each : Landings)
    (void)Api.deallocate(Stream.Device, FALX_USM_DEVICE, Each.Memory);
}

Status Uploads::openBlock(std::size_t Bytes) {
  if (Reuses && !Pinned.empty()) {
    if (Status Sealed = Api.record(Stream, Pinned.back().Event, /*Timed=*/false); Sealed.failed())
      return Sealed;
    const auto Oldest =
        std::ranges::find_if(Pinned, [&](const Block &Each) { return Each.Bytes >= Bytes; });
    const Result<bool> IsFree = Oldest == Pinned.end() ? false : Api.hasFired(Oldest->Event);
    if (IsFree.failed())
      return IsFree.status();
    if (*IsFree) {
      const Block Free = *Oldest;
      Pinned.erase(Oldest);
      Pinned.push_back(Free);
      return Status::ok();
    }
  }
  Bytes = std::max(BlockBytes, Bytes);
  const Result<void *> Memory = Api.allocate(Stream.Device, FALX_USM_HOST, Bytes);
  if (!Memory.failed())
    Pinned.push_back({*Memory, Bytes, {}});
  return Memory.status();
}

Result<CopySide> Uploads::reserve(std::size_t Bytes) {
  Bytes = roundUp(Bytes, Alignment);
  if (Pinned.empty() || Pinned.back().Bytes - Used < Bytes) {
    if (Status Opened = openBlock(Bytes); Opened.failed())
      return Opened;
    Used = 0;
  }
  return advanced({Pinned.back().Memory, FALX_USM_HOST, Stream.Device},
                  std::exchange(Used, Used + Bytes));
}

Result<void *> Uploads::send(std::span<const std::byte> Data) {
  if (Landings.empty() || Landings.back().Bytes < Data.size()) {
    const std::size_t Bytes = std::bit_ceil(Data.size());
    const Result<void *> Memory = Api.allocate(Stream.Device, FALX_USM_DEVICE, Bytes);
    if (Memory.failed())
      return Memory;
    Landings.push_back({*Memory, Bytes, {}});
  }
  const Result<CopySide> Source = reserve(Data.size());
  if (Source.failed())
    return Source.status();
  std::ranges::copy(Data, static_cast<std::byte *>(Source->Address));
  const CopySide Target{Landings.back().Memory, FALX_USM_DEVICE, Stream.Device};
  if (Status Copied = Api.copy(Stream, Target, *Source, Data.size()); Copied.failed())
    return Copied;
  return Target.Address;
}

} // namespace falx::gpu
