// The table that a launch looks in first.
#pragma once

#include "runtime/programs/loading/Loader.h"

#include <atomic>
#include <deque>

namespace falx {

struct KernelKey {
  std::uint64_t Module = 0;
  std::uint32_t Index = 0;
  std::uint32_t Device = 0;
  Digest Values;

  friend bool operator==(const KernelKey &, const KernelKey &) = default;
};

/// An open-addressed hash table that only grows, so readers need no lock.
class KernelTable {
public:
  /// Null if the key is absent.
  const SharedKernel *find(const KernelKey &Key) const {
    const Buckets *Table = Current.load(std::memory_order_acquire);
    if (!Table)
      return nullptr;
    for (std::size_t Place = hash(Key);; ++Place) {
      const Entry *Each = (*Table)[Place & (Table->size() - 1)].load(std::memory_order_acquire);
      if (!Each)
        return nullptr;
      if (Each->Key == Key)
        return &Each->Kernel;
    }
  }

  /// Keeps the first kernel given for a key.
  const SharedKernel *insert(const KernelKey &Key, SharedKernel Kernel);

private:
  struct Entry {
    KernelKey Key;
    SharedKernel Kernel;
  };
  /// A power of two in size, and at most half full.
  using Buckets = std::vector<std::atomic<const Entry *>>;

  static std::size_t hash(const KernelKey &Key) {
    constexpr std::uint64_t Golden = 0x9E3779B97F4A7C15;
    const std::uint64_t Packed = Key.Module << 32 ^ std::uint64_t(Key.Device) << 24 ^ Key.Index;
    return (Packed ^ Key.Values.Low) * Golden >> 32;
  }
  static void place(Buckets &Table, const Entry &Added);

  std::atomic<const Buckets *> Current{nullptr};
  std::mutex Mutex;
  std::deque<Entry> Entries;
  /// A reader may still be in any of these. The last is current.
  std::deque<Buckets> Generations;
};

} // namespace falx
