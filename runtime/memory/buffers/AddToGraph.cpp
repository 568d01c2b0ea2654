#include "runtime/memory/buffers/AddToGraph.h"

#include "runtime/memory/buffers/Storage.h"

namespace falx {

/// Adds the command and returns null, or else returns a use whose memory must be allocated first.
static Result<Use *> tryAdd(Scheduler &Sched, DraftCommand &New, std::span<Use> Uses,
                            bool IsBarrier) {
  Queue *const Q = New->queue();
  SchedulerLock Lock(Sched, Q ? std::unique_lock(Q->orderLock()) : std::unique_lock<std::mutex>());
  for (Use &Each : Uses) {
    const Result<bool> IsThere = Each.Memory->hasMemoryFor(Each, *New, Lock);
    if (IsThere.failed())
      return IsThere.status();
    if (!*IsThere)
      return &Each;
  }
  if (Q)
    Lock.dropLater(Q->order().append(New, IsBarrier));
  for (Use &Each : Uses)
    Each.Memory->addEdges(Each, New, Lock);
  for (const Use &Each : Uses)
    Each.Memory->addUser(Each, New, Lock);
  Lock.remember(*New);
  return static_cast<Use *>(nullptr);
}

[[gnu::noinline]] static Status addUnderSchedulerLock(Scheduler &Sched, DraftCommand &New,
                                                      std::span<Use> Uses, bool IsBarrier) {
  for (;;) {
    const Result<Use *> Lacking = tryAdd(Sched, New, Uses, IsBarrier);
    if (Lacking.failed() || !*Lacking)
      return Lacking.status();
    Use &Wanted = **Lacking;
    Wanted.IsOnlyUse = std::ranges::count(Uses, Wanted.Memory, &Use::Memory) == 1;
    if (Status Made = Wanted.Memory->allocateFor(Wanted, *New); Made.failed())
      return Made;
  }
}

Status addToGraph(Scheduler &Sched, DraftCommand &New, std::span<Use> Uses, bool IsBarrier) {
  if (!Uses.empty() || Sched.keepsEdges())
    return addUnderSchedulerLock(Sched, New, Uses, IsBarrier);
  // Work on USM alone concerns only its queue.
  Queue &Q = *New->queue();
  Ref<Command> Displaced; // Is dropped after the lock.
  const std::lock_guard Lock(Q.orderLock());
  Displaced = Q.order().append(New, IsBarrier);
  return Status::ok();
}

} // namespace falx
