// Tells which of a device's blocks of memory a pointer points into.
#pragma once

#include <falx/memory.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <span>

namespace falx {

/// Any thread may call any method.
class BlockMap {
public:
  struct Pointer {
    std::uintptr_t Address = 0;
    /// The start of its block, or 0 if that is not known.
    std::uintptr_t Block = 0;
    falx_usm_kind Kind = FALX_USM_UNKNOWN;
  };

  void add(const void *Start, std::size_t Bytes, falx_usm_kind Kind);
  void remove(const void *Start);

  /// Fills in each pointer's block. One just past a block's end belongs to it, so the start of a
  /// block that directly follows another is in no known block.
  void locate(std::span<Pointer> Pointers) const;

private:
  struct Block {
    std::uintptr_t Start;
    falx_usm_kind Kind;
  };
  mutable std::mutex Mutex;
  std::map<std::uintptr_t, Block> ByEnd;
};

} // namespace falx
