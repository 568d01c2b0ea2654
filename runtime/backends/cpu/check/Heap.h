// The checked device's memory. Allocations lie far apart, and freed addresses are not soon reused.
#pragma once

#include "runtime/support/Fork.h"

#include <falx/memory.h>

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>

namespace falx::cpu::check {

struct Span {
  std::uintptr_t Start = 0;
  std::uint64_t Bytes = 0;

  bool holds(std::uintptr_t Address, std::uint64_t Length = 1) const {
    return Address - Start <= Bytes && Length <= Bytes - (Address - Start);
  }
};

struct Allocation : Span {
  falx_usm_kind Kind = FALX_USM_DEVICE;
  bool IsFreed = false;

  /// With the unused addresses on both sides.
  Span mapping() const;
};

/// Any thread may call any method.
class Heap {
public:
  ~Heap();

  /// Null if there is no room.
  void *allocate(falx_usm_kind Kind, std::size_t Bytes);
  void free(void *Memory);
  /// The allocation whose mapping holds the address.
  std::optional<Allocation> find(std::uintptr_t Address) const;

private:
  mutable std::shared_mutex Mutex;
  /// By the start of the mapping.
  std::map<std::uintptr_t, Allocation> Known;
  /// The mappings of freed allocations, oldest first.
  std::deque<Span> Quarantine;
  std::uint64_t QuarantinedBytes = 0;
  /// Only the thread that took a shared mutex can give it back, and a child's has another id.
  const ForkHooks OnFork{{.Before = [this] { Mutex.lock(); },
                          .InParent = [this] { Mutex.unlock(); },
                          .InChild = [this] { std::construct_at(&Mutex); }}};
};

} // namespace falx::cpu::check
