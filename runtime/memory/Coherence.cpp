// Orders the users of a buffer, and moves to each the bytes that are stale where it runs.
#include "runtime/memory/Storage.h"

#include "runtime/scheduler/Queue.h"

namespace falx {

/// Makes `Reader` follow the transfers that bring `Range` to one place.
static void followArrivals(Command &Reader, const ValidRanges &Valid, ByteRange Range,
                           GraphEdit &Edit) {
  for (const ValidRanges::Piece &Each : Valid.pieces())
    if (Each.Arrival && Each.Range.overlaps(Range))
      Edit.link(Reader, *Each.Arrival, Reason::Result);
}

void Storage::order(Use &Wanted, Command &User, GraphEdit &Edit) {
  if (Size == 0)
    return;
  Replica &Target = *find(Wanted.Where, User.ContextSerial);
  Wanted.Data = Target.Data + Wanted.Scope.Begin;
  WritesInPlace |= needsWritableHost(Wanted);

  // Only a command that replaces everything can do without the results of those before it.
  const bool StartsAfresh = !Wanted.KeepsContents && Wanted.Range == Wanted.Scope;
  Writers.precede(User, Wanted.Scope, StartsAfresh ? Reason::Conflict : Reason::Result, Edit);
  if (Wanted.Writes)
    Readers.precede(User, Wanted.Scope, Reason::Conflict, Edit);
  if (Wanted.KeepsContents) {
    refresh(Target, Wanted.Range, Edit);
    followArrivals(User, Target.Valid, Wanted.Range, Edit);
  }
}

void Storage::commit(const Use &Wanted, Command &User, GraphEdit &Edit) {
  if (Wanted.Scope.empty())
    return;
  if (User.Source && LastQueue != User.Source.get())
    Edit.discard(std::exchange(LastQueue, User.Source));
  if (!Wanted.Writes)
    return Readers.add(User, Wanted.Scope, Edit);

  Written = User.WritesBuffer = true;
  Readers.supersede(Wanted.Scope, Edit);
  Writers.supersede(Wanted.Scope, Edit);
  Writers.add(User, Wanted.Scope, Edit);
  Replica *const Target = find(Wanted.Where, User.ContextSerial);
  Target->Valid.add(Wanted.Range, nullptr, Edit);
  if (Target != &OnHost)
    OnHost.Valid.erase(Wanted.Range, Edit);
  for (Replica &Each : OnDevices)
    if (Target != &Each)
      Each.Valid.erase(Wanted.Range, Edit);
}

/// Bytes that are valid nowhere have never been written, and do not move.
void Storage::refresh(Replica &Target, ByteRange Range, GraphEdit &Edit) {
  Target.Valid.forgetArrivals(Edit);
  if (Target.Valid.gaps(Range).empty())
    return;
  const auto TakeFrom = [&](Replica &Origin) {
    Origin.Valid.forgetArrivals(Edit);
    for (const ByteRange Gap : Target.Valid.gaps(Range))
      for (const ValidRanges::Piece &Each : Origin.Valid.pieces())
        if (Each.Range.overlaps(Gap))
          transfer(Target, Origin, Each.Range.intersection(Gap), Edit);
  };

  // Another device is the faster source, if it can be reached.
  for (Replica &Origin : OnDevices)
    if (&Origin != &Target && (!Target.Where || Origin.Where == Target.Where || !StagesThroughHost))
      TakeFrom(Origin);
  if (&Target == &OnHost)
    return;
  if (StagesThroughHost && Written)
    for (const ByteRange Gap : Target.Valid.gaps(Range))
      refresh(OnHost, Gap, Edit);
  TakeFrom(OnHost);
}

/// A transfer is no leaf: the command that asked for it follows it, and is one.
void Storage::transfer(Replica &Target, Replica &Origin, ByteRange Range, GraphEdit &Edit) {
  const auto Side = [&](const Replica &End) -> CopySide {
    if (!End.Where)
      return {End.Data + Range.Begin};
    return {End.Data + Range.Begin, FALX_USM_DEVICE, End.Where->id()};
  };
  const Replica &Mover = Target.Where ? Target : Origin;
  auto Transfer = makeRef<Command>(CommandKind::Transfer, Mover.Where, Mover.ContextSerial);
  Transfer->Job.emplace<CopyWork>().Parts.push_back({Side(Target), Side(Origin), Range.size()});
  if (!Mover.Where ||
      (Mover.Where->backend().facts().PageableCopiesBlock && pageableBytes(Transfer->Job) != 0))
    Transfer->RunsOn = Runner::Host;
  Writers.precede(*Transfer, Range, Reason::Result, Edit);
  followArrivals(*Transfer, Origin.Valid, Range, Edit);
  Edit.remember(*Transfer);
  Target.Valid.add(Range, std::move(Transfer), Edit);
}

} // namespace falx
