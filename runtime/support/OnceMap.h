// A map whose values are slow to make.
#pragma once

#include "runtime/support/Status.h"

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace falx {

/// One thread makes each value, with no lock held, while the others that want it wait and share
/// the outcome. A failure is not kept, since its cause may go away.
template <typename Key, typename Value> class OnceMap {
public:
  template <typename Maker> Result<Value> get(const Key &Wanted, Maker Make) {
    std::unique_lock Lock(Mutex);
    if (const auto Found = Slots.find(Wanted); Found != Slots.end()) {
      const std::shared_ptr<Slot> Shared = Found->second;
      Settled.wait(Lock, [&] { return Shared->has_value(); });
      return **Shared;
    }
    const auto Own = std::make_shared<Slot>();
    Slots.emplace(Wanted, Own);
    Lock.unlock();
    try {
      return settle(Wanted, *Own, Make());
    } catch (...) {
      (void)settle(Wanted, *Own, Interrupted);
      throw;
    }
  }

  /// The keys whose values are finished.
  std::vector<Key> keys() {
    const std::lock_guard Lock(Mutex);
    std::vector<Key> Finished;
    for (const auto &[Each, Own] : Slots)
      if (*Own)
        Finished.push_back(Each);
    return Finished;
  }

  /// Drops the finished values for which `Unwanted`, called under the lock, is true.
  template <typename Predicate> void eraseIf(Predicate Unwanted) {
    const std::lock_guard Lock(Mutex);
    std::erase_if(Slots,
                  [&](const auto &Each) { return *Each.second && Unwanted(***Each.second); });
  }

private:
  using Slot = std::optional<Result<Value>>;

  Result<Value> settle(const Key &Wanted, Slot &Own, Result<Value> Outcome) {
    const std::lock_guard Lock(Mutex);
    Own = Outcome;
    if (Outcome.failed())
      Slots.erase(Wanted);
    Settled.notify_all();
    return Outcome;
  }

  const Status Interrupted{FALX_ERRC_MEMORY_ALLOCATION,
                           "another thread ran out of memory while it prepared the same code"};
  std::mutex Mutex;
  std::condition_variable Settled;
  std::map<Key, std::shared_ptr<Slot>> Slots;
};

} // namespace falx
