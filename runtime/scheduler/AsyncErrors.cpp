#include "runtime/scheduler/AsyncErrors.h"

namespace falx {

static constexpr const char *AfterQueue = "asynchronous error after its queue was destroyed: ";

void AsyncErrors::add(const Queue &Q, Ref<falx_error> Error, bool PrintNow) {
  if (PrintNow)
    Warn(AfterQueue + Error->Failure.message());
  const std::lock_guard Lock(Mutex);
  Entries.insert({&Q, {std::move(Error), PrintNow}});
  Count = Entries.size();
}

std::vector<AsyncErrors::Entry> AsyncErrors::remove(const Queue &Q) {
  std::vector<Entry> Removed;
  if (Count == 0)
    return Removed;
  const std::lock_guard Lock(Mutex);
  const auto [First, End] = Entries.equal_range(&Q);
  for (auto Each = First; Each != End; ++Each)
    Removed.push_back(std::move(Each->second));
  Entries.erase(First, End);
  Count = Entries.size();
  return Removed;
}

std::vector<Ref<falx_error>> AsyncErrors::take(const Queue &Q) {
  std::vector<Ref<falx_error>> Taken;
  for (Entry &Each : remove(Q))
    Taken.push_back(std::move(Each.Error));
  return Taken;
}

void AsyncErrors::printFor(const Queue &Q) {
  for (const Entry &Each : remove(Q))
    if (!Each.IsPrinted)
      Warn(AfterQueue + Each.Error->Failure.message());
}

void AsyncErrors::printAll() {
  std::vector<std::string> Messages;
  {
    const std::lock_guard Lock(Mutex);
    for (auto &[Q, Each] : Entries)
      if (!std::exchange(Each.IsPrinted, true))
        Messages.push_back(Each.Error->Failure.message());
  }
  for (const std::string &Each : Messages)
    Warn("asynchronous error that no handler received before the program ended: " + Each);
}

void AsyncErrors::markAllPrinted() {
  const std::lock_guard Lock(Mutex);
  for (auto &[Q, Each] : Entries)
    Each.IsPrinted = true;
}

} // namespace falx
