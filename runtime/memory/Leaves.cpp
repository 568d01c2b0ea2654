#include "runtime/memory/Leaves.h"

namespace falx {

template <typename Predicate>
static void dropLeaves(std::vector<Leaves::Leaf> &From, GraphEdit &Edit, Predicate ShouldDrop) {
  for (Leaves::Leaf &Each : From)
    if (ShouldDrop(Each))
      Edit.discard(std::move(Each.User));
  std::erase_if(From, [](const Leaves::Leaf &Each) { return !Each.User; });
}

void Leaves::precede(Command &Next, ByteRange Range, Reason Why, GraphEdit &Edit) const {
  for (const std::vector<Leaf> *Set : {&Aside, &Recent})
    for (const Leaf &Each : *Set)
      if (Each.Range.overlaps(Range))
        Edit.link(Next, *Each.User, Why);
}

void Leaves::supersede(ByteRange Range, GraphEdit &Edit) {
  for (std::vector<Leaf> *Set : {&Aside, &Recent})
    dropLeaves(*Set, Edit, [&](const Leaf &Each) { return Range.contains(Each.Range); });
}

void Leaves::add(Command &Next, ByteRange Range, GraphEdit &Edit) {
  const auto IsSpent = [&](const Leaf &Each) { return Edit.canForget(*Each.User); };
  if (Recent.size() == Limit)
    dropLeaves(Recent, Edit, IsSpent);
  if (Recent.size() == Limit) {
    Leaf Oldest = std::move(Recent.front());
    Recent.erase(Recent.begin());
    // An edge to such a command, or such a command covering another's range, would make unrelated
    // work wait for user code, which may in turn be waiting for that work.
    if (Oldest.User->waitsOnUser() || Next.waitsOnUser() ||
        Oldest.User->state() == CommandState::Failed) {
      Aside.push_back(std::move(Oldest));
    } else {
      Edit.link(Next, *Oldest.User, Reason::Conflict);
      Range = Range.hull(Oldest.Range);
      Edit.discard(std::move(Oldest.User));
    }
  }
  if (Aside.size() >= SweepAsideAt) {
    dropLeaves(Aside, Edit, IsSpent);
    SweepAsideAt = std::max(Limit, 2 * Aside.size());
  }
  Recent.push_back({&Next, Range});
}

} // namespace falx
