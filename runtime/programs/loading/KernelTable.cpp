#include "runtime/programs/loading/KernelTable.h"

#include <bit>

namespace falx {

void KernelTable::place(Buckets &Table, const Entry &Added) {
  for (std::size_t Place = hash(Added.Key);; ++Place) {
    std::atomic<const Entry *> &Bucket = Table[Place & (Table.size() - 1)];
    if (!Bucket.load(std::memory_order_relaxed))
      return Bucket.store(&Added, std::memory_order_release);
  }
}

const SharedKernel *KernelTable::insert(const KernelKey &Key, SharedKernel Kernel) {
  const std::lock_guard Lock(Mutex);
  if (const SharedKernel *Earlier = find(Key))
    return Earlier;
  const std::size_t Needed = 2 * (Entries.size() + 1);
  if (Generations.empty() || Generations.back().size() < Needed) {
    Buckets &Larger = Generations.emplace_back(std::bit_ceil(2 * Needed));
    for (const Entry &Each : Entries)
      place(Larger, Each);
    Current.store(&Larger, std::memory_order_release);
  }
  Entries.push_back({Key, std::move(Kernel)});
  place(Generations.back(), Entries.back());
  return &Entries.back().Kernel;
}

} // namespace falx
