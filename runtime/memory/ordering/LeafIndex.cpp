#include "runtime/memory/ordering/LeafIndex.h"

#include <bit>

namespace falx {

void LeafIndex::add(Ref<Command> User, ByteRange Range) {
  assert(!Range.empty());
  const unsigned LengthClass = std::bit_width(Range.size());
  ByRange[{LengthClass, Range.Begin, Range.End}].push_back(std::move(User));
  ++Count;
}

/// `Visit` may erase the entry that it is given.
template <typename Function> void LeafIndex::visitOverlapping(ByteRange Range, Function Visit) {
  for (auto First = ByRange.begin(); First != ByRange.end();) {
    const unsigned Class = First->first.LengthClass;
    const std::size_t Longest = SIZE_MAX >> (64 - Class);
    const std::size_t Leftmost = Range.Begin - std::min(Range.Begin, Longest);
    const auto End = ByRange.lower_bound({Class, Range.End, 0});
    for (auto Next = ByRange.lower_bound({Class, Leftmost, 0}); Next != End;)
      if (const auto Each = Next++; Range.overlaps({Each->first.Begin, Each->first.End}))
        Visit(Each);
    First = ByRange.lower_bound({Class + 1, 0, 0});
  }
}

void LeafIndex::precede(DraftCommand &Next, ByteRange Range, Reason Why, SchedulerLock &Lock) {
  visitOverlapping(Range, [&](Groups::iterator Group) {
    for (const Ref<Command> &Each : Group->second)
      Lock.link(Next, *Each, Why);
  });
}

void LeafIndex::dropWithin(ByteRange Range, SchedulerLock &Lock) {
  visitOverlapping(Range, [&](Groups::iterator Group) {
    if (!Range.contains({Group->first.Begin, Group->first.End}))
      return;
    for (Ref<Command> &Each : Group->second)
      Lock.dropLater(std::move(Each));
    Count -= Group->second.size();
    ByRange.erase(Group);
  });
}

void LeafIndex::dropComplete(SchedulerLock &Lock) {
  for (auto Group = ByRange.begin(); Group != ByRange.end();) {
    for (Ref<Command> &Each : Group->second)
      if (Lock.canForget(*Each))
        Lock.dropLater(std::move(Each));
    Count -= std::erase(Group->second, nullptr);
    Group = Group->second.empty() ? ByRange.erase(Group) : std::next(Group);
  }
}

void LeafIndex::appendTo(Retirement::Users &All) const {
  for (const auto &[Range, Users] : ByRange)
    for (const Ref<Command> &Each : Users)
      All.push_back(Each);
}

} // namespace falx
