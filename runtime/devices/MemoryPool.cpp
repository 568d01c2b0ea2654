#include "runtime/devices/MemoryPool.h"

#include "runtime/devices/Device.h"
#include "runtime/support/CheckedMode.h"

#include <cassert>

namespace falx {

std::size_t MemoryPool::spareLimit() const { return Dev.facts().global_memory_bytes / 8; }

Result<MemoryBlock> MemoryPool::allocate(falx_usm_kind Kind, std::size_t Bytes) {
  assert(Bytes != 0);
  if (Dev.hasLostDriver())
    return Dev.checkDriver();
  if (Bytes > PTRDIFF_MAX)
    return Status(FALX_ERRC_MEMORY_ALLOCATION,
                  "cannot allocate " + std::to_string(Bytes) + " bytes: no device has that many");
  if (!WantsChecks)
    Bytes = (Bytes + BlockAlignment - 1) / BlockAlignment * BlockAlignment;
  {
    const std::lock_guard Lock(Mutex);
    const auto Fit = Spare.lower_bound({Kind, Bytes});
    if (Fit != Spare.end() && Fit->first <= std::pair(Kind, Bytes + Bytes / 4)) {
      const MemoryBlock Reused{Fit->second, Fit->first.second, Kind};
      SpareBytes -= Reused.Bytes;
      Spare.erase(Fit);
      return Reused;
    }
  }
  const Result<void *> Made = Dev.backend().allocate(Dev.id(), Kind, Bytes);
  if (Made.failed())
    return Made.status();
  if (!Dev.backend().facts().UsesHostMemory)
    Blocks.add(*Made, Bytes, Kind);
  return MemoryBlock{*Made, Bytes, Kind};
}

bool MemoryPool::isWorthKeeping(const MemoryBlock &Block) const {
  // Shared memory remembers the advice that it was given.
  return Block.Kind != FALX_USM_SHARED && SpareBytes + Block.Bytes <= spareLimit();
}

void MemoryPool::release(MemoryBlock Block) {
  // The host's allocator is a pool already, and its free waits for nothing.
  if (WantsChecks || Dev.backend().facts().UsesHostMemory || Dev.hasLostDriver())
    return deallocate(Block);
  {
    const std::lock_guard Lock(Mutex);
    if (isWorthKeeping(Block)) {
      Spare.insert({{Block.Kind, Block.Bytes}, Block.Memory});
      SpareBytes += Block.Bytes;
      return;
    }
  }
  Deferred.add(Owned::calling([this, Block] { deallocate(Block); }), Block.Bytes);
}

bool MemoryPool::trim() {
  const bool HadDeferred = Deferred.bytes() != 0;
  Deferred.freeAll();
  decltype(Spare) Taken;
  {
    const std::lock_guard Lock(Mutex);
    Taken.swap(Spare);
    SpareBytes = 0;
  }
  for (const auto &[Key, Memory] : Taken)
    deallocate({Memory, Key.second, Key.first});
  return HadDeferred || !Taken.empty();
}

void MemoryPool::deallocate(const MemoryBlock &Block) {
  if (Dev.hasLostDriver())
    return;
  Blocks.remove(Block.Memory);
  const Status Freed = Dev.backend().deallocate(Dev.id(), Block.Kind, Block.Memory, Block.Bytes);
  if (Freed.failed())
    Warn(Freed.message());
}

} // namespace falx
