// A buffer's latest readers, or its latest writers.
#pragma once

#include "runtime/memory/ordering/LeafIndex.h"

namespace falx {

/// A new command need follow only the leaves. Every earlier reader or writer is complete, or comes
/// before a leaf whose range contains its own.
class Leaves {
public:
  struct Leaf {
    Ref<Command> User;
    ByteRange Range;
  };

  /// The most leaves that are kept, not counting those that are set aside.
  static constexpr std::size_t Limit = 8;

  /// Makes `Next` follow each leaf that overlaps `Range`.
  void precede(DraftCommand &Next, ByteRange Range, Reason Why, SchedulerLock &Lock);
  /// Drops the leaves within `Range`, because a new writer of that range follows them.
  void supersede(ByteRange Range, SchedulerLock &Lock);
  /// Adds a command that has all its other dependencies.
  void add(DraftCommand &Next, ByteRange Range, SchedulerLock &Lock);

  /// Oldest first.
  std::span<const Leaf> recent() const { return Recent; }
  void appendTo(Retirement::Users &All) const;

private:
  ByteRange makeRoom(DraftCommand &Next, ByteRange Range, SchedulerLock &Lock);

  std::vector<Leaf> Recent;
  /// The leaves that the limit could not be applied to. See makeRoom.
  LeafIndex SetAside;
  std::size_t NextSweepAt = Limit;
};

} // namespace falx
