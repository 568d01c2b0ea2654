#include "runtime/scheduler/Retirement.h"

#include "runtime/devices/Platform.h"
#include "runtime/scheduler/Scheduler.h"

namespace falx {

void Retirement::addBehindAllWork(Platform &Owner, Ticket Since, Owned What) {
  add({{}, &Owner, {Since, Sched.lastTicket()}, std::move(What)});
}

void Retirement::add(Entry New) {
  collect(1);
  if (!isUnused(New, /*Waits=*/false))
    return push(std::move(New));
  New.What = {};
  Sched.runDeferredFrees();
}

bool Retirement::isComplete(Command &User, bool Waits) {
  // Inside a native command, this very thread may be the one that has yet to enqueue the user.
  if (!Waits || User.waitsOnUser() || (!User.isSettled() && Stream::isAddingCustomWork()))
    return Sched.poll(User);
  Sched.awaitQuietly(User);
  return true;
}

bool Retirement::isUnused(Entry &Candidate, bool Waits) {
  if (Candidate.AllWorkOf) {
    while (const Ref<Command> Pending = Sched.anyPending(Candidate.Pending))
      if (!isComplete(*Pending, Waits))
        return false;
    for (falx_device *Dev : std::exchange(Candidate.AllWorkOf, nullptr)->devices())
      for (Stream *Busy : Sched.streams(unwrap(Dev)).busyStreams())
        if (Ref<Command> Tail = Busy->unfinishedTail())
          Candidate.After.push_back(std::move(Tail));
  }
  for (; !Candidate.After.empty(); Candidate.After.pop_back())
    if (!isComplete(*Candidate.After.back(), Waits))
      return false;
  return true;
}

void Retirement::sweep(std::size_t Misses, bool Waits) {
  for (std::size_t Left = Count; Left != 0 && Misses != 0; --Left) {
    std::optional<Entry> Oldest = pop();
    if (!Oldest)
      return;
    if (!isUnused(*Oldest, Waits)) {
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
