// Keeps freed memory for reuse, because a driver's free stalls the whole device.
#pragma once

#include "runtime/backends/Backend.h"

#include <map>
#include <mutex>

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

class MemoryPool {
public:
  explicit MemoryPool(Device &Owner) : Owner(Owner) {}
  ~MemoryPool() { trim(); }

  /// A block of at least `Bytes`, which is not zero.
  Result<MemoryBlock> allocate(falx_usm_kind Kind, std::size_t Bytes);
  /// No command may still use the block. Blocks if it has to go back to the driver.
  void release(MemoryBlock Block);
  /// Gives all spare blocks back to the driver. Returns whether there were any.
  bool trim();

private:
  bool isWorthKeeping(const MemoryBlock &Block) const;
  void deallocate(const MemoryBlock &Block);

  Device &Owner;
  std::mutex Mutex;
  std::multimap<std::pair<falx_usm_kind, std::size_t>, void *> Spare;
  std::size_t SpareBytes = 0;
};

} // namespace falx
