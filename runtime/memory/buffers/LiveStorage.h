// The buffers that the exit hook must look at.
#pragma once

#include <mutex>
#include <unordered_set>

namespace falx {

class Storage;

/// Lists the storage that has memory on a device. It holds no references.
class LiveStorage {
public:
  void add(Storage &Listed);
  void remove(Storage &Listed);
  /// Saves to the host what a buffer's destructor would otherwise need a driver for.
  void rescueAll();

private:
  std::mutex Mutex;
  std::unordered_set<Storage *> All;
};

} // namespace falx
