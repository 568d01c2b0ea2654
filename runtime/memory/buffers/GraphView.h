// A read-only view of the command graph.
#pragma once

#include "runtime/memory/buffers/Storage.h"

namespace falx {

/// Each method takes the scheduler's lock and returns a snapshot. A finished command keeps its
/// edges only while its event is held, or if finished commands are kept.
class GraphView {
public:
  using Commands = std::vector<Ref<Command>>;

  explicit GraphView(Scheduler &Sched) : Sched(Sched) {}

  /// In the order in which they are walked.
  Commands dependencies(Command &Subject) const;
  /// The dependency on which the command is parked, or null.
  Ref<Command> blocker(Command &Subject) const;

  /// These two need finished commands to be kept.
  Commands all() const;
  Commands users(const Command &Subject) const;

  /// Oldest first.
  Commands readLeaves(const Storage &Memory) const;
  Commands writeLeaves(const Storage &Memory) const;

private:
  Scheduler &Sched;
};

} // namespace falx
