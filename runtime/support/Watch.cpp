// Few objects are ever watched, so the watches are in a table, and an object pays only a bit of its
// count.
#include "runtime/support/Watch.h"

#include "runtime/support/Fork.h"

#include <mutex>
#include <unordered_map>

using namespace falx;

namespace {

struct WatchTable {
  /// Also guards each watch's Subject.
  std::mutex Mutex;
  std::unordered_map<const Counted *, Ref<falx_watch>> BySubject;
  const ForkHooks OnFork{{.Before = [this] { Mutex.lock(); },
                          .InParent = [this] { Mutex.unlock(); },
                          .InChild = [this] { Mutex.unlock(); }}};
};

/// Never destroyed, since a program's globals may be released at any point of its exit.
WatchTable &table() {
  static auto *const Table = new WatchTable;
  return *Table;
}

} // namespace

void falx_watch::prepareForFork() { table(); }

Ref<falx_watch> falx_watch::of(Counted &Subject) {
  const std::lock_guard Guard(table().Mutex);
  Ref<falx_watch> &Known = table().BySubject[&Subject];
  if (!Known) {
    Known = Ref<falx_watch>::adopt(new falx_watch(Subject));
    Subject.Count.fetch_add(Watched, std::memory_order_relaxed);
  }
  return Known;
}

Counted *falx_watch::retainSubject() const {
  const std::lock_guard Guard(table().Mutex);
  return Subject && Subject->tryRetain() ? Subject : nullptr;
}

bool falx_watch::hasExpired() const {
  const std::lock_guard Guard(table().Mutex);
  return !Subject || !Subject->isReferenced();
}

void Counted::expireWatch() {
  const std::lock_guard Guard(table().Mutex);
  const auto Found = table().BySubject.find(this);
  // An object that stays in place may have been referenced again meanwhile.
  if (Found == table().BySubject.end() || isReferenced())
    return;
  Found->second->Subject = nullptr;
  Count.fetch_and(~Watched, std::memory_order_relaxed);
  table().BySubject.erase(Found);
}
