#include "runtime/backends/gpu/Uploads.h"

#include "runtime/backends/Common.h"

#include <algorithm>
#include <bit>

namespace falx::gpu {

static constexpr std::size_t BlockBytes = 512 << 10, Alignment = 256;

Uploads::~Uploads() {
  for (const Block &Each : Pinned) {
    Driver.destroyEvent(Each.Event);
    (void)Driver.deallocate(Stream.Device, FALX_USM_HOST, Each.Memory);
  }
  for (const Block &Each : OnDevice)
    (void)Driver.deallocate(Stream.Device, FALX_USM_DEVICE, Each.Memory);
}

Status Uploads::openBlock(std::size_t Bytes) {
  if (Reuses && !Pinned.empty()) {
    if (Status Sealed = Driver.record(Stream, Pinned.back().Event, /*Timed=*/false);
        Sealed.failed())
      return Sealed;
    const auto Oldest =
        std::ranges::find_if(Pinned, [&](const Block &Each) { return Each.Bytes >= Bytes; });
    const Result<bool> IsFree = Oldest == Pinned.end() ? false : Driver.hasFired(Oldest->Event);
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
  const Result<void *> Memory = Driver.allocate(Stream.Device, FALX_USM_HOST, Bytes);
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

Result<CopySide> Uploads::reserveOnDevice(std::size_t Bytes) {
  // The nodes of a graph may run side by side, so each gets a block of its own.
  if (!Reuses || OnDevice.empty() || OnDevice.back().Bytes < Bytes) {
    Bytes = Reuses ? std::bit_ceil(Bytes) : Bytes;
    const Result<void *> Memory = Driver.allocate(Stream.Device, FALX_USM_DEVICE, Bytes);
    if (Memory.failed())
      return Memory.status();
    OnDevice.push_back({*Memory, Bytes, {}});
  }
  return CopySide{OnDevice.back().Memory, FALX_USM_DEVICE, Stream.Device};
}

Result<void *> Uploads::send(std::span<const std::byte> Data) {
  const Result<CopySide> Target = reserveOnDevice(Data.size());
  if (Target.failed())
    return Target.status();
  const Result<CopySide> Source = reserve(Data.size());
  if (Source.failed())
    return Source.status();
  std::ranges::copy(Data, static_cast<std::byte *>(Source->Address));
  if (Status Copied = Driver.copy(Stream, *Target, *Source, Data.size()); Copied.failed())
    return Copied;
  return Target->Address;
}

} // namespace falx::gpu
