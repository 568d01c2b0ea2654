// Gets memory for a buffer or for USM.
#pragma once

#include "runtime/memory/MemoryPool.h"

namespace falx {

struct AlignedBlock {
  MemoryBlock Block;
  /// Inside the block.
  std::byte *Start = nullptr;
};

/// Allocates from the device's pool. `Alignment` is zero or a power of two. Before it gives up, it
/// waits for memory whose release was deferred, so the caller holds no lock of the scheduler's.
Result<AlignedBlock> allocateAligned(Device &Where, falx_usm_kind Kind, std::size_t Bytes,
                                     std::size_t Alignment);

} // namespace falx
