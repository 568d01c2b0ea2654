#include "runtime/memory/ordering/Leaves.h"

namespace falx {

template <typename Predicate>
static void dropLeaves(std::vector<Leaves::Leaf> &From, SchedulerLock &Lock, Predicate ShouldDrop) {
  for (Leaves::Leaf &Each : From)
    if (ShouldDrop(Each))
      Lock.dropLater(std::move(Each.User));
  std::erase_if(From, [](const Leaves::Leaf &Each) { return !Each.User; });
}

void Leaves::precede(DraftCommand &Next, ByteRange Range, Reason Why, SchedulerLock &Lock) {
  if (SetAside.size() != 0 && !Range.empty())
    SetAside.precede(Next, Range, Why, Lock);
  for (const Leaf &Each : Recent)
    if (Each.Range.overlaps(Range))
      Lock.link(Next, *Each.User, Why);
}

void Leaves::supersede(ByteRange Range, SchedulerLock &Lock) {
  if (SetAside.size() != 0)
    SetAside.dropWithin(Range, Lock);
  dropLeaves(Recent, Lock, [&](const Leaf &Each) { return Range.contains(Each.Range); });
}

/// Takes one leaf out of a full set, and returns the range for `Next` to be listed with.
///
/// Normally `Next` is made to follow the oldest leaf, and stands in for it from then on. That adds
/// an order which the program did not ask for, and is harmless only if both are sure to run. If
/// either is held back by user code, such as a host accessor, that code might be waiting for the
/// very work that the new order would hold back too. So the oldest leaf is then set aside, where
/// later commands still find it. So is one that failed, as they must learn of that.
ByteRange Leaves::makeRoom(DraftCommand &Next, ByteRange Range, SchedulerLock &Lock) {
  const auto IsDone = [&](const Leaf &Each) { return Lock.canForget(*Each.User); };
  if (std::ranges::any_of(Recent, IsDone)) {
    dropLeaves(Recent, Lock, IsDone);
    return Range;
  }
  Leaf Oldest = std::move(Recent.front());
  Recent.erase(Recent.begin());
  if (Oldest.User->waitsOnUser() || Next->waitsOnUser() ||
      Oldest.User->state() == CommandState::Failed) {
    SetAside.add(std::move(Oldest.User), Oldest.Range);
    return Range;
  }
  Lock.link(Next, *Oldest.User, Reason::Conflict);
  Lock.dropLater(std::move(Oldest.User));
  return Range.hull(Oldest.Range);
}

void Leaves::add(DraftCommand &Next, ByteRange Range, SchedulerLock &Lock) {
  assert(!Range.empty() && Recent.size() <= Limit);
  if (Recent.size() == Limit)
    Range = makeRoom(Next, Range, Lock);
  // Sweeping only when the number has doubled keeps the cost for each command constant.
  if (SetAside.size() >= NextSweepAt) {
    SetAside.dropComplete(Lock);
    NextSweepAt = std::max(Limit, 2 * SetAside.size());
  }
  Recent.push_back({Next.share(), Range});
}

void Leaves::appendTo(Retirement::Users &All) const {
  SetAside.appendTo(All);
  for (const Leaf &Each : Recent)
    All.push_back(Each.User);
}

} // namespace falx
