#include "runtime/memory/buffers/GraphView.h"

namespace falx {

GraphView::Commands GraphView::dependencies(Command &Subject) const {
  Commands Found;
  if (Subject.tryHoldDependencies()) {
    for (const Dependency &Each : Subject.dependencies())
      Found.push_back(Each.On);
    Subject.releaseDependencies();
  }
  return Found;
}

Ref<Command> GraphView::blocker(Command &Subject) const {
  const SchedulerLock Lock(Sched);
  return Subject.parking(Lock).Blocker;
}

GraphView::Commands GraphView::all() const {
  const SchedulerLock Lock(Sched);
  return Sched.history(Lock);
}

GraphView::Commands GraphView::users(const Command &Subject) const {
  Commands Found = all();
  std::erase_if(Found, [&](const Ref<Command> &Candidate) {
    return std::ranges::none_of(Candidate->dependencies(),
                                [&](const Dependency &Each) { return Each.On == &Subject; });
  });
  return Found;
}

static GraphView::Commands list(const Leaves &Set) {
  GraphView::Commands Found;
  for (const Leaves::Leaf &Each : Set.recent())
    Found.push_back(Each.User);
  return Found;
}

GraphView::Commands GraphView::readLeaves(const Storage &Memory) const {
  return list(Memory.order().readers(SchedulerLock(Sched)));
}

GraphView::Commands GraphView::writeLeaves(const Storage &Memory) const {
  return list(Memory.order().writers(SchedulerLock(Sched)));
}

} // namespace falx
