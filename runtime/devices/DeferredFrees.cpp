#include "runtime/devices/DeferredFrees.h"

#include <cassert>

namespace falx {

void DeferredFrees::add(Owned What, std::size_t Bytes) {
  assert(Bytes != 0 && "the total says whether there is anything to free");
  const std::lock_guard Lock(Mutex);
  Items.push_back({std::move(What), Bytes});
  TotalBytes += Bytes;
}

void DeferredFrees::freeAll() {
  std::unique_lock Lock(Mutex);
  Finished.wait(Lock, [this] { return !IsFreeing; });
  IsFreeing = true;
  while (!Items.empty()) {
    Item Oldest = std::move(Items.front());
    Items.pop_front();
    Lock.unlock();
    Oldest.What = {};
    Lock.lock();
    TotalBytes -= Oldest.Bytes;
  }
  IsFreeing = false;
  HasVolunteer = false;
  Finished.notify_all();
}

} // namespace falx
