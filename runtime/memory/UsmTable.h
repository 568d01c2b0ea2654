// The program's unified shared memory.
#pragma once

#include "runtime/memory/MemoryPool.h"
#include "runtime/platform/Context.h"

#include <shared_mutex>

namespace falx {

/// Answers pointer queries without the drivers, which know nothing of contexts.
class UsmTable {
public:
  struct Allocation {
    MemoryBlock Block;
    /// As the user asked. Alignment may put the start inside the block.
    std::size_t Bytes = 0;
    Device *Where = nullptr;
    std::uint64_t ContextSerial = 0;
  };

  /// Frees what the program did not.
  ~UsmTable();

  /// As falx_usm_allocate.
  Result<void *> allocate(Context &Within, Device *Where, falx_usm_kind Kind, std::size_t Bytes,
                          std::size_t Alignment);
  /// The memory is not reused before the work that is on the context's devices now has ended.
  Status free(Context &Within, void *Memory);

  /// The allocation, of any context, that contains `Pointer`.
  std::optional<Allocation> find(const void *Pointer) const;

private:
  mutable std::shared_mutex Mutex;
  std::map<std::uintptr_t, Allocation> ByStart;
};

} // namespace falx
