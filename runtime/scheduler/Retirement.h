// What must be destroyed once some commands are complete.
#pragma once

#include "runtime/scheduler/PendingCommands.h"

#include <deque>
#include <mutex>

namespace falx {

class Platform;
class Scheduler;

/// No thread watches the list. Those that add to it, allocate or wait each look at a few entries.
/// The caller of any method holds no lock, since destroying an entry may run user code.
class Retirement {
public:
  using Users = SmallVector<Ref<Command>, 2>;

  explicit Retirement(Scheduler &Sched) : Sched(Sched) {}

  /// Destroys `What` once all of `After` are complete, and at once if they are.
  void add(Users After, Owned What) { add({std::move(After), nullptr, {}, std::move(What)}); }
  /// The same for memory whose users are not known. They may be any command that is on a stream of
  /// the platform, and any pending one that was submitted after the ticket `Since`.
  void addBehindAllWork(Platform &Owner, Ticket Since, Owned What);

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
    /// If set, the entry first waits until no command of `Pending` is pending. All of those are
    /// then on streams, and it goes on to wait for the last commands of this platform's streams.
    Platform *AllWorkOf = nullptr;
    TicketRange Pending;
    Owned What;
  };

  void add(Entry New);
  void sweep(std::size_t Misses, bool Waits);
  bool isUnused(Entry &Candidate, bool Waits);
  bool isComplete(Command &User, bool Waits);
  std::optional<Entry> pop();
  void push(Entry InUse);

  Scheduler &Sched;
  std::mutex Mutex;
  std::deque<Entry> Entries;
  std::atomic<std::size_t> Count{0};
};

} // namespace falx
