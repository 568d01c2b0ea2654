// What must be destroyed once some commands are complete.
#pragma once

#include "runtime/scheduler/Command.h"

#include <deque>
#include <mutex>

namespace falx {

class Scheduler;

/// No thread watches the list. Those that add to it, allocate or wait each look at a few entries.
/// The caller of any method holds no lock, since destroying an entry may run user code.
class Retirement {
public:
  using Users = SmallVector<Ref<Command>, 2>;

  explicit Retirement(Scheduler &Owner) : Owner(Owner) {}

  /// Destroys `What` once all of `After` are complete, and at once if they are.
  void add(Users After, Owned What);
  /// Destroys what it can, until `Misses` entries have turned out to be still in use.
  void collect(std::size_t Misses) {
    if (Count.load(std::memory_order_relaxed) != 0)
      sweep(Misses, /*Waits=*/false);
  }
  /// Waits for and destroys every entry that user code does not hold back.
  void collectAll() { sweep(SIZE_MAX, /*Waits=*/true); }

private:
  struct Entry {
    Users After;
    Owned What;
  };

  void sweep(std::size_t Misses, bool Waits);
  bool isFree(Entry &Candidate, bool Waits);
  std::optional<Entry> pop();
  void push(Entry InUse);

  Scheduler &Owner;
  std::mutex Mutex;
  std::deque<Entry> Entries;
  std::atomic<std::size_t> Count{0};
};

} // namespace falx
