// The program's unified shared memory.
#pragma once

#include "runtime/devices/Context.h"
#include "runtime/scheduler/Scheduler.h"

#include <shared_mutex>

namespace falx {

/// Answers pointer queries without the drivers, which know nothing of contexts.
class UsmTable {
public:
  struct Allocation {
    MemoryBlock Block;
    /// As the user asked. Alignment may put the start inside the block.
    std::size_t Bytes = 0;
    Device *Dev = nullptr;
    std::uint64_t ContextSerial = 0;
    /// Commands up to this ticket are older than the allocation, and so cannot have its address.
    Ticket MadeAfter = 0;
  };

  explicit UsmTable(Scheduler &Sched) : Sched(Sched) {}
  /// Frees what the program did not.
  ~UsmTable();

  /// As falx_usm_allocate.
  Result<void *> allocate(Context &Ctx, Device *Dev, falx_usm_kind Kind, std::size_t Bytes,
                          std::size_t Alignment);
  /// Does not wait. The memory is not reused while a command submitted so far might use it.
  Status free(void *Memory);
  /// For an allocation that no command uses, and that can be reused at once.
  void freeUnused(void *Memory);

  /// The allocation, of any context, that contains `Pointer`.
  std::optional<Allocation> find(const void *Pointer) const;

private:
  std::optional<Allocation> remove(void *Start);

  Scheduler &Sched;
  mutable std::shared_mutex Mutex;
  std::map<std::uintptr_t, Allocation> ByStart;
};

} // namespace falx
