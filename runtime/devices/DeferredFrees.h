// Frees that are put off, because a GPU's driver waits for all work on the device in each of them.
#pragma once

#include "runtime/support/Owned.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

namespace falx {

/// What no command uses any more, and the driver has yet to get back. The scheduler, which knows
/// when the device is idle, chooses when. Any thread may call any method.
class DeferredFrees {
public:
  /// Destroying `What` frees about `Bytes`, which is not zero. It runs no code of the user's.
  void add(Owned What, std::size_t Bytes);
  /// Counts what another thread is in the middle of freeing, too.
  std::size_t bytes() const { return TotalBytes.load(std::memory_order_acquire); }

  /// Returns once all is freed, which may mean waiting for the device.
  void freeAll();
  /// Returns true to the first caller since the last freeAll, who then sees that one is called.
  bool volunteer() { return !HasVolunteer.exchange(true); }

private:
  struct Item {
    Owned What;
    std::size_t Bytes = 0;
  };

  std::atomic<std::size_t> TotalBytes{0};
  std::atomic<bool> HasVolunteer{false};
  std::mutex Mutex;
  std::condition_variable Finished;
  std::deque<Item> Items;
  bool IsFreeing = false;
};

} // namespace falx
