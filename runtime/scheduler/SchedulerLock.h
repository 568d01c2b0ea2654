// The lock under which the command graph changes.
#pragma once

#include "runtime/scheduler/DraftCommand.h"
#include "runtime/scheduler/Scheduler.h"

namespace falx {

/// Holds the scheduler's lock. A function that needs that lock takes one of these as proof.
class SchedulerLock {
public:
  /// `Outer` is a lock that the caller took first, and that is released with this one.
  explicit SchedulerLock(Scheduler &Sched, std::unique_lock<std::mutex> Outer = {})
      : Sched(Sched), Outer(std::move(Outer)), Lock(Sched.Mutex) {}

  /// Whether later commands need no edge to `Old`.
  bool canForget(const Command &Old) const { return !Sched.keepsEdges() && Old.hasSucceeded(); }

  /// DraftCommand::follow, unless the edge would be needless.
  void link(DraftCommand &Later, Command &Earlier, Reason Why);
  /// Adds a new command to the history, if one is kept.
  void remember(Command &New);
  /// Drops a reference once the lock is released, since the last one may run user code.
  void dropLater(Ref<Counted> Old) {
    if (Old)
      Dropped.push_back(std::move(Old));
  }

private:
  friend class Scheduler;

  Scheduler &Sched;
  SmallVector<Ref<Counted>, 12> Dropped;
  const std::unique_lock<std::mutex> Outer;
  std::unique_lock<std::mutex> Lock;
};

} // namespace falx
