// The order that a buffer puts among the commands that use it.
#pragma once

#include "runtime/memory/Use.h"
#include "runtime/memory/ordering/Leaves.h"

namespace falx {

/// A reader follows the earlier writers of its buffer or sub-buffer, and a writer follows the
/// readers too. Every buffer has one of these, and so has each buffer of a recorded graph.
///
/// A command may use one buffer several times, so `follow` is called for all its uses before `add`
/// is called for any.
class BufferOrder {
public:
  /// Gives `Next` its edges.
  void follow(DraftCommand &Next, const Use &Wanted, SchedulerLock &Lock) {
    // Only a command that replaces everything can do without the results of those before it.
    const bool StartsAfresh = !Wanted.KeepsContents && Wanted.Range == Wanted.Scope;
    Writers.precede(Next, Wanted.Scope, StartsAfresh ? Reason::Conflict : Reason::Result, Lock);
    if (Wanted.Writes)
      Readers.precede(Next, Wanted.Scope, Reason::Conflict, Lock);
  }

  /// Makes `Next` one of the commands that later ones follow.
  void add(DraftCommand &Next, const Use &Wanted, SchedulerLock &Lock) {
    if (Wanted.Scope.empty())
      return;
    if (!Wanted.Writes)
      return Readers.add(Next, Wanted.Scope, Lock);
    Next.markWritesBuffer();
    Readers.supersede(Wanted.Scope, Lock);
    Writers.supersede(Wanted.Scope, Lock);
    Writers.add(Next, Wanted.Scope, Lock);
  }

  /// Makes a transfer follow the writers of the bytes that it moves.
  void followWriters(DraftCommand &Transfer, ByteRange Range, SchedulerLock &Lock) {
    Writers.precede(Transfer, Range, Reason::Result, Lock);
  }

  const Leaves &readers(const SchedulerLock &) const { return Readers; }
  const Leaves &writers(const SchedulerLock &) const { return Writers; }

private:
  Leaves Readers, Writers;
};

} // namespace falx
