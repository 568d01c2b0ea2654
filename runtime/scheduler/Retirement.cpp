#include "runtime/scheduler/Retirement.h"

#include "runtime/scheduler/Scheduler.h"

namespace falx {

void Retirement::add(Users After, Owned What) {
  collect(1);
  if (Entry New{std::move(After), std::move(What)}; !isFree(New, /*Waits=*/false))
    push(std::move(New));
}

bool Retirement::isFree(Entry &Candidate, bool Waits) {
  for (; !Candidate.After.empty(); Candidate.After.pop_back()) {
    Command &User = *Candidate.After.back();
    if (Waits && !User.waitsOnUser())
      Owner.awaitQuietly(User);
    else if (!Owner.poll(User))
      return false;
  }
  return true;
}

void Retirement::sweep(std::size_t Misses, bool Waits) {
  for (std::size_t Left = Count; Left != 0 && Misses != 0; --Left) {
    std::optional<Entry> Oldest = pop();
    if (!Oldest)
      return;
    if (!isFree(*Oldest, Waits)) {
      push(std::move(*Oldest));
      --Misses;
    }
  }
}

std::optional<Retirement::Entry> Retirement::pop() {
  const std::lock_guard Lock(Mutex);
  if (Entries.empty())
    return std::nullopt;
  Entry Oldest = std::move(Entries.front());
  Entries.pop_front();
  Count = Entries.size();
  return Oldest;
}

void Retirement::push(Entry InUse) {
  const std::lock_guard Lock(Mutex);
  Entries.push_back(std::move(InUse));
  Count = Entries.size();
}

} // namespace falx
