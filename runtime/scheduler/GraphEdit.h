// The only way to change the graph.
#pragma once

#include "runtime/scheduler/Scheduler.h"

namespace falx {

/// Holds the scheduler's lock. Functions that need that lock take one of these.
class GraphEdit {
public:
  /// `Outer` is a lock that the caller took first, and that ends with the edit.
  explicit GraphEdit(Scheduler &Owner, std::unique_lock<std::mutex> Outer = {})
      : Owner(Owner), Outer(std::move(Outer)), Lock(Owner.Mutex) {}

  /// Whether the graph can forget the command.
  bool canForget(const Command &Old) const { return !Owner.KeepsEdges && Old.isSpent(); }

  /// Makes `Later`, which is not yet published, follow `Earlier`: through a connect command if
  /// they run on streams of different contexts.
  void link(Command &Later, Command &Earlier, Reason Why);
  /// Adds a new command to the history, if one is kept.
  void remember(Command &New);
  /// Drops a reference once the lock is released, since the last one may run user code.
  void discard(Ref<Counted> Old) {
    if (Old)
      Discarded.push_back(std::move(Old));
  }

private:
  Scheduler &Owner;
  SmallVector<Ref<Counted>, 12> Discarded;
  const std::unique_lock<std::mutex> Outer;
  const std::lock_guard<std::mutex> Lock;
};

/// As GraphEdit::link, with no lock, for a command that the caller holds. Returns the connect
/// command if it made one.
Command *linkCommands(Command &Later, Command &Earlier, Reason Why);

} // namespace falx
