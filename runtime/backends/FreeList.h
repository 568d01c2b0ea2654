// A free list, for objects that a warm launch must get without allocating.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace falx {

/// Owns every object that it made until it is destroyed itself. An object comes back from `take`
/// in the state in which it was given. Any thread may call it.
template <typename T> class FreeList {
public:
  T &take() {
    std::lock_guard Guard(Lock);
    if (Spare.empty()) {
      All.push_back(std::make_unique<T>());
      Spare.reserve(All.capacity());
      return *All.back();
    }
    T *Object = Spare.back();
    Spare.pop_back();
    return *Object;
  }

  void give(T &Object) {
    std::lock_guard Guard(Lock);
    Spare.push_back(&Object);
  }

  /// Spare or not. No other thread may be using the list.
  const std::vector<std::unique_ptr<T>> &all() const { return All; }

  /// For ForkHooks, which must find the list in order.
  std::mutex &mutex() { return Lock; }

private:
  std::mutex Lock;
  std::vector<std::unique_ptr<T>> All;
  std::vector<T *> Spare;
};

} // namespace falx
