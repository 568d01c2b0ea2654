// Allocations, copies, fills and hints.
#include "unittests/fake-hip/Machine.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

namespace fake_hip {
namespace {

constexpr std::size_t Alignment = 256;
constexpr int DirectionFromAddresses = 4;

/// The allocation that holds the first of these bytes must hold them all.
Allocation find(const Machine &M, const void *Address, std::size_t Bytes = 1) {
  const auto *First = static_cast<const std::byte *>(Address);
  auto Next = M.Allocations.upper_bound(First);
  if (Next != M.Allocations.begin()) {
    const auto &[Start, Found] = *--Next;
    if (First < Start + Found.Bytes) {
      require(First + Bytes <= Start + Found.Bytes, "the range runs past its allocation");
      return Found;
    }
  }
  return {0, MemoryKind::Pageable, 0};
}

std::size_t freeBytes(const Machine &M, int Device) {
  std::size_t Free = M.gpu(Device).MemoryBytes;
  for (const auto &[Start, Each] : M.Allocations)
    if (Each.Device == Device && Each.Kind == MemoryKind::Device)
      Free -= Each.Bytes;
  return Free;
}

Code allocate(Machine &M, void **Out, std::size_t Bytes, MemoryKind Kind) {
  const int Device = M.useCurrentDevice();
  require(Bytes != 0, "an empty allocation gives a null pointer");
  if (Bytes > (Kind == MemoryKind::Device ? freeBytes(M, Device) : M.gpu(Device).MemoryBytes))
    return OutOfMemory;
  *Out = std::aligned_alloc(Alignment, (Bytes + Alignment - 1) / Alignment * Alignment);
  // Nothing promises zeros.
  std::memset(*Out, 0xAB, std::min<std::size_t>(Bytes, 1 << 20));
  M.Allocations[static_cast<std::byte *>(*Out)] = {Device, Kind, Bytes};
  return Success;
}

Code release(Machine &M, void *Memory, bool IsHost) {
  const auto *Start = static_cast<std::byte *>(Memory);
  require(M.Allocations.contains(Start), "the pointer does not start a live allocation");
  const Allocation Freed = M.Allocations.at(Start);
  require((Freed.Kind == MemoryKind::Host) == IsHost, "this kind of memory has another function");
  M.drainDevice(Freed.Kind == MemoryKind::Device ? std::optional(Freed.Device) : std::nullopt);
  require(M.Allocations.erase(Start), "another thread has freed the memory meanwhile");
  std::free(Memory);
  return Success;
}

struct Rows {
  const void *Start;
  std::size_t Pitch;
};

/// Whether the caller of an asynchronous copy waits for it.
bool blocks(const Machine &M, MemoryKind To, MemoryKind From) {
  if (To == MemoryKind::Pageable || From == MemoryKind::Pageable)
    return true;
  return M.version() >= 6'04'00000 && To != MemoryKind::Device && From != MemoryKind::Device;
}

Code copy(Machine &M, Rows To, Rows From, std::size_t Width, std::size_t Height, int Direction,
          void *Handle) {
  require(Direction == DirectionFromAddresses, "the fake knows only hipMemcpyDefault");
  require(Width && Height && To.Start && From.Start, "the copy is empty, or has a null pointer");
  require(Width <= To.Pitch && Width <= From.Pitch, "a row is longer than its pitch");
  const auto Kinds = [=, &M] {
    return std::pair(find(M, To.Start, To.Pitch * (Height - 1) + Width).Kind,
                     find(M, From.Start, From.Pitch * (Height - 1) + Width).Kind);
  };
  const auto Before = Kinds();
  const bool Blocks = blocks(M, Before.first, Before.second);
  require(Height == 1 || (To.Pitch | From.Pitch) % 4 == 0 ||
              Before == std::pair(MemoryKind::Device, MemoryKind::Device),
          "with a pitch that is no multiple of 4, each row becomes a transfer of its own");
  const std::shared_ptr<Stream> On = M.Streams[Handle];
  require(!On->Capture ||
              (Before.first != MemoryKind::Pageable && Before.second != MemoryKind::Pageable),
          "a capture cannot hold a copy of pageable memory");
  M.add(*On, {[=] {
    require(Kinds() == Before, "the memory of a copy has been freed");
    auto *Target = static_cast<std::byte *>(const_cast<void *>(To.Start));
    const auto *Source = static_cast<const std::byte *>(From.Start);
    for (std::size_t Row = 0; Row < Height; ++Row, Target += To.Pitch, Source += From.Pitch) {
      require(Target + Width <= Source || Source + Width <= Target, "a copy's ends overlap");
      std::memcpy(Target, Source, Width);
    }
  }});
  if (Blocks && !On->Capture)
    M.drain(On);
  return Success;
}

template <typename T> Code fill(Machine &M, void *To, T Value, std::size_t Count, void *Handle) {
  require(reinterpret_cast<std::uintptr_t>(To) % sizeof(T) == 0, "the address is misaligned");
  const auto Check = [=, &M] {
    require(find(M, To, Count * sizeof(T)).Kind != MemoryKind::Pageable,
            "the memory of a fill is pageable, or has been freed");
  };
  Check();
  M.add(*M.Streams[Handle], {[=] {
    Check();
    std::fill_n(static_cast<T *>(To), Count, Value);
  }});
  return Success;
}

/// Programs may give any hint, so a bad one is an error and no complaint.
Code checkHint(const Machine &M, const void *Address, std::size_t Bytes) {
  if (!Address || Bytes == 0)
    return InvalidValue;
  return find(M, Address).Kind == MemoryKind::Managed ? Success : NotSupported;
}

} // namespace

std::uint64_t atomicAdd(int Device, std::uint64_t &Counter, std::uint64_t Amount) {
  const Machine &M = runningMachine();
  if (!M.gpu(Device).HasPcieAtomics && find(M, &Counter).Kind != MemoryKind::Device)
    return Counter;
  return std::atomic_ref(Counter).fetch_add(Amount);
}

HIP_API int hipMalloc(void **Out, std::size_t Bytes) {
  return serve(__func__, [&](Machine &M) { return allocate(M, Out, Bytes, MemoryKind::Device); });
}

HIP_API int hipHostMalloc(void **Out, std::size_t Bytes, unsigned Flags) {
  return serve(__func__, [&](Machine &M) {
    constexpr unsigned NonCoherent = 0x80000000;
    require(!(Flags & NonCoherent), "a stream that waits for an event may not see such memory");
    return allocate(M, Out, Bytes, MemoryKind::Host);
  });
}

HIP_API int hipMallocManaged(void **Out, std::size_t Bytes, unsigned Flags) {
  return serve(__func__, [&](Machine &M) {
    require(Flags == 1, "the flags must be hipMemAttachGlobal");
    return allocate(M, Out, Bytes, MemoryKind::Managed);
  });
}

HIP_API int hipFree(void *Memory) {
  return serve(
      __func__, [&](Machine &M) { return release(M, Memory, /*IsHost=*/false); }, Effect::Releases);
}

HIP_API int hipHostFree(void *Memory) {
  return serve(
      __func__, [&](Machine &M) { return release(M, Memory, /*IsHost=*/true); }, Effect::Releases);
}

HIP_API int hipMemGetInfo(std::size_t *Free, std::size_t *Total) {
  return serve(__func__, [&](Machine &M) {
    const int Device = M.useCurrentDevice();
    if (!M.gpu(Device).KnowsFreeMemory)
      return InvalidValue;
    *Total = M.gpu(Device).MemoryBytes;
    return answer(Free, freeBytes(M, Device));
  });
}

HIP_API int hipPointerGetAttributes(int *Attributes, const void *Address) {
  return serve(__func__, [&](Machine &M) {
    const Allocation Found = find(M, Address);
    Attributes[1] = Found.Device;
    if (Version >= 6'00'00000)
      return answer(Attributes, static_cast<int>(Found.Kind));
    if (Found.Kind == MemoryKind::Pageable)
      return InvalidValue;
    return answer(Attributes, Found.Kind == MemoryKind::Host ? 0 : 1);
  });
}

HIP_API int hipMemcpyAsync(void *To, const void *From, std::size_t Bytes, int Direction,
                           void *Stream) {
  return serve(__func__, [&](Machine &M) {
    return copy(M, {To, Bytes}, {From, Bytes}, Bytes, 1, Direction, Stream);
  });
}

HIP_API int hipMemcpy2DAsync(void *To, std::size_t ToPitch, const void *From, std::size_t FromPitch,
                             std::size_t Width, std::size_t Height, int Direction, void *Stream) {
  return serve(__func__, [&](Machine &M) {
    return copy(M, {To, ToPitch}, {From, FromPitch}, Width, Height, Direction, Stream);
  });
}

HIP_API int hipMemsetD8Async(void *To, std::uint8_t Value, std::size_t Count, void *Stream) {
  return serve(__func__, [&](Machine &M) { return fill(M, To, Value, Count, Stream); });
}

HIP_API int hipMemsetD16Async(void *To, std::uint16_t Value, std::size_t Count, void *Stream) {
  return serve(__func__, [&](Machine &M) { return fill(M, To, Value, Count, Stream); });
}

HIP_API int hipMemsetD32Async(void *To, std::uint32_t Value, std::size_t Count, void *Stream) {
  return serve(__func__, [&](Machine &M) { return fill(M, To, Value, Count, Stream); });
}

HIP_API int hipMemPrefetchAsync(const void *Address, std::size_t Bytes, int Device, void *Stream) {
  return serve(__func__, [&](Machine &M) {
    M.gpu(Device);
    require(!M.Streams[Stream]->Capture, "a capture cannot hold a prefetch");
    const Code Outcome = checkHint(M, Address, Bytes);
    if (Outcome == Success && M.Chosen.HasHmm && M.version() < 7'00'00000)
      M.drain(M.Streams[Stream]);
    return Outcome;
  });
}

HIP_API int hipMemAdvise(const void *Address, std::size_t Bytes, int, int Device) {
  return serve(__func__, [&](Machine &M) {
    M.gpu(Device);
    return checkHint(M, Address, Bytes);
  });
}

} // namespace fake_hip
