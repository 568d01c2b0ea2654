#include "runtime/memory/MemoryPool.h"

#include "runtime/platform/Runtime.h"
#include "runtime/support/CheckedMode.h"

namespace falx {

/// Libraries and other processes need the device's memory too, so spare blocks hold at most this
/// fraction of it.
static constexpr std::size_t SpareFraction = 8;

Result<MemoryBlock> MemoryPool::allocate(falx_usm_kind Kind, std::size_t Bytes) {
  if (Owner.hasLostDriver())
    return Owner.checkDriver();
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
  Result<void *> Made = Owner.backend().allocate(Owner.id(), Kind, Bytes);
  if (Made.failed() && trim())
    Made = Owner.backend().allocate(Owner.id(), Kind, Bytes);
  if (Made.failed())
    return Made.status();
  return MemoryBlock{*Made, Bytes, Kind};
}

bool MemoryPool::isWorthKeeping(const MemoryBlock &Block) const {
  // The host's allocator is a pool already, and shared memory remembers the advice it was given.
  return !WantsChecks && !Owner.backend().facts().UsesHostMemory && Block.Kind != FALX_USM_SHARED &&
         SpareBytes + Block.Bytes <= Owner.facts().global_memory_bytes / SpareFraction;
}

void MemoryPool::release(MemoryBlock Block) {
  {
    const std::lock_guard Lock(Mutex);
    if (isWorthKeeping(Block)) {
      Spare.insert({{Block.Kind, Block.Bytes}, Block.Memory});
      SpareBytes += Block.Bytes;
      return;
    }
  }
  deallocate(Block);
}

bool MemoryPool::trim() {
  decltype(Spare) Taken;
  {
    const std::lock_guard Lock(Mutex);
    Taken.swap(Spare);
    SpareBytes = 0;
  }
  for (const auto &[Key, Memory] : Taken)
    deallocate({Memory, Key.second, Key.first});
  return !Taken.empty();
}

void MemoryPool::deallocate(const MemoryBlock &Block) {
  if (Owner.hasLostDriver())
    return;
  const Status Freed =
      Owner.backend().deallocate(Owner.id(), Block.Kind, Block.Memory, Block.Bytes);
  if (Freed.failed())
    Owner.platform().runtime().options().Warn(Freed.message());
}

} // namespace falx
