#include "runtime/memory/buffers/LiveStorage.h"

#include "runtime/memory/buffers/Storage.h"

namespace falx {

void LiveStorage::add(Storage &Listed) {
  const std::lock_guard Lock(Mutex);
  All.insert(&Listed);
}

void LiveStorage::remove(Storage &Listed) {
  const std::lock_guard Lock(Mutex);
  All.erase(&Listed);
}

void LiveStorage::rescueAll() {
  std::vector<Ref<Storage>> Held;
  {
    const std::lock_guard Lock(Mutex);
    for (Storage *Each : All)
      if (Each->tryRetain())
        Held.push_back(Ref<Storage>::adopt(Each));
  }
  for (const Ref<Storage> &Each : Held)
    Each->rescue();
}

} // namespace falx
