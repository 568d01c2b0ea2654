// Keeps freed memory for reuse, because a driver's free waits for the whole device.
#pragma once

#include "runtime/backends/Backend.h"
#include "runtime/devices/BlockMap.h"
#include "runtime/devices/DeferredFrees.h"
#include "runtime/support/Warning.h"

#include <map>

namespace falx {

class Device;

/// One whole allocation of the driver's.
struct MemoryBlock {
  void *Memory = nullptr;
  std::size_t Bytes = 0;
  falx_usm_kind Kind = FALX_USM_DEVICE;
};

/// What every block is aligned to.
inline constexpr std::size_t BlockAlignment = 256;

/// Only `trim` waits for the device.
class MemoryPool {
public:
  MemoryPool(Device &Dev, const WarningHandler &Warn) : Dev(Dev), Warn(Warn) {}
  ~MemoryPool() { trim(); }

  /// A block of at least `Bytes`, which is not zero. After a failure, `trim` may make room.
  Result<MemoryBlock> allocate(falx_usm_kind Kind, std::size_t Bytes);
  /// No command may still use the block. It becomes a spare, or else a deferred free.
  void release(MemoryBlock Block);
  /// Gives the driver all spare blocks and deferred frees. Returns whether there were any.
  bool trim();

  /// Empty for a device that uses the host's memory.
  const BlockMap &blocks() const { return Blocks; }
  DeferredFrees &deferredFrees() { return Deferred; }
  /// The most that spare blocks may hold, since libraries and other processes need memory too.
  std::size_t spareLimit() const;

private:
  bool isWorthKeeping(const MemoryBlock &Block) const;
  void deallocate(const MemoryBlock &Block);

  Device &Dev;
  const WarningHandler &Warn;
  BlockMap Blocks;
  DeferredFrees Deferred;
  std::mutex Mutex;
  std::multimap<std::pair<falx_usm_kind, std::size_t>, void *> Spare;
  std::size_t SpareBytes = 0;
};

} // namespace falx
