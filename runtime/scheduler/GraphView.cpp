#include "runtime/scheduler/GraphView.h"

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

Ref<Command> GraphView::blocker(const Command &Subject) const {
  const std::lock_guard Lock(Owner.Mutex);
  return Subject.Waits.Blocker;
}

GraphView::Commands GraphView::all() const {
  const std::lock_guard Lock(Owner.Mutex);
  return Owner.History;
}

GraphView::Commands GraphView::users(const Command &Subject) const {
  Commands Found = all();
  std::erase_if(Found, [&](const Ref<Command> &Candidate) {
    return std::ranges::none_of(Candidate->dependencies(),
                                [&](const Dependency &Each) { return Each.On == &Subject; });
  });
  return Found;
}

GraphView::Commands GraphView::list(const Leaves &Set) const {
  Commands Found;
  const std::lock_guard Lock(Owner.Mutex);
  for (const Leaves::Leaf &Each : Set.recent())
    Found.push_back(Each.User);
  return Found;
}

} // namespace falx
