// A buffer's latest readers, or its latest writers.
#pragma once

#include "runtime/memory/ByteRange.h"
#include "runtime/scheduler/GraphEdit.h"

namespace falx {

/// Every earlier such command is complete, or is an ancestor of a leaf that covers its range.
class Leaves {
public:
  struct Leaf {
    Ref<Command> User;
    ByteRange Range;
  };

  static constexpr std::size_t Limit = 8;

  /// Makes `Next` follow each leaf that overlaps `Range`.
  void precede(Command &Next, ByteRange Range, Reason Why, GraphEdit &Edit) const;
  /// Drops the leaves within `Range`, which a new writer follows and stands in for.
  void supersede(ByteRange Range, GraphEdit &Edit);
  /// Adds a command that has all its other dependencies. On overflow it follows the oldest leaf.
  void add(Command &Next, ByteRange Range, GraphEdit &Edit);

  /// Oldest first.
  std::span<const Leaf> recent() const { return Recent; }
  /// Those that left the set while user code held back them or their successor.
  std::span<const Leaf> setAside() const { return Aside; }

private:
  std::vector<Leaf> Recent, Aside;
  std::size_t SweepAsideAt = Limit;
};

} // namespace falx
