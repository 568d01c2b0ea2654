// Gets a device's memory for a buffer or for USM.
#pragma once

#include "runtime/scheduler/Scheduler.h"

namespace falx {

struct AlignedBlock {
  MemoryBlock Block;
  /// Inside the block.
  std::byte *Start = nullptr;
};

/// Allocates from the device's pool, and waits for nothing. `Alignment` is zero or a power of two.
Result<AlignedBlock> allocateAligned(Device &Dev, falx_usm_kind Kind, std::size_t Bytes,
                                     std::size_t Alignment);

/// Calls `Attempt`, which allocates on the device and returns a Result. While that fails, this
/// makes room and calls it again: first by emptying the pool, and then by waiting for the commands
/// that still use freed memory. So the caller holds no lock, though `Attempt` may take one.
template <typename Function> auto withRoomMade(Scheduler &Sched, Device &Dev, Function Attempt) {
  Sched.retirement().collect(1);
  Sched.runDeferredFrees();
  auto Made = Attempt();
  if (Made.failed() && Dev.memory().trim())
    Made = Attempt();
  if (Made.status().code() == FALX_ERRC_MEMORY_ALLOCATION) {
    Sched.retirement().collectAll();
    Dev.memory().trim();
    Made = Attempt();
  }
  return Made;
}

} // namespace falx
