// The asynchronous errors that no handler has received yet.
#pragma once

#include "runtime/support/Error.h"
#include "runtime/support/Warning.h"

#include <map>
#include <mutex>
#include <vector>

namespace falx {

class Queue;

/// Those of all queues are kept together, so that none is lost with a queue that is never
/// destroyed. Any thread may call any method, with no lock held.
class AsyncErrors {
public:
  explicit AsyncErrors(const WarningHandler &Warn) : Warn(Warn) {}

  /// With `PrintNow`, the error is printed as well as kept.
  void add(const Queue &Q, Ref<falx_error> Error, bool PrintNow);
  /// Removes the queue's errors, for its handler. Oldest first.
  std::vector<Ref<falx_error>> take(const Queue &Q);
  /// The queue is being destroyed. Prints and drops its errors.
  void printFor(const Queue &Q);
  /// The process is ending. Prints the errors that are left.
  void printAll();
  /// For the child of a fork: printing the errors so far is the parent's task.
  void markAllPrinted();

private:
  struct Entry {
    Ref<falx_error> Error;
    bool IsPrinted = false;
  };

  std::vector<Entry> remove(const Queue &Q);

  const WarningHandler &Warn;
  /// Entries.size(), so that a program without errors takes no lock.
  std::atomic<std::size_t> Count{0};
  std::mutex Mutex;
  std::multimap<const Queue *, Entry> Entries;
};

} // namespace falx
