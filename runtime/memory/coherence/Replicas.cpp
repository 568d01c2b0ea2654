#include "runtime/memory/coherence/Replicas.h"

namespace falx {

Replica *Replicas::find(const Device *Dev, std::uint64_t ContextSerial) {
  if (!Dev)
    return &OnHost;
  for (Replica &Each : OnDevices)
    if (Each.Dev == Dev && Each.ContextSerial == ContextSerial)
      return &Each;
  return nullptr;
}

void Replicas::add(Replica OnDevice, bool ReachesAll, const SchedulerLock &) {
  assert(!find(OnDevice.Dev, OnDevice.ContextSerial) && "one for each device and context");
  OnDevices.push_back(std::move(OnDevice));
  StagesThroughHost |= !ReachesAll;
}

/// Makes `Reader` follow the transfers that bring `Range` to one place.
static void followArrivals(DraftCommand &Reader, const Replica &Place, ByteRange Range,
                           SchedulerLock &Lock) {
  Place.Valid.visit(Range, [&](ByteRange, Command *Arrival) {
    if (Arrival)
      Lock.link(Reader, *Arrival, Reason::Result);
  });
}

void Replicas::bringTo(Replica &Target, ByteRange Range, DraftCommand &Reader,
                       SchedulerLock &Lock) {
  if (Target.Valid.hasArrived(Range))
    return;
  refresh(Target, Range, Lock);
  followArrivals(Reader, Target, Range, Lock);
}

void Replicas::noteWrite(Replica &Target, ByteRange Range, SchedulerLock &Lock) {
  Written = true;
  if (!Target.Valid.hasArrived(Range))
    Target.Valid.add(Range, nullptr, Lock);
  if (&Target != &OnHost)
    OnHost.Valid.erase(Range, Lock);
  for (Replica &Each : OnDevices)
    if (&Target != &Each)
      Each.Valid.erase(Range, Lock);
}

/// Bytes that are valid nowhere have never been written, and do not move.
void Replicas::refresh(Replica &Target, ByteRange Range, SchedulerLock &Lock) {
  Target.Valid.forgetArrivals(Range, Lock);
  if (Target.Valid.gaps(Range).empty())
    return;
  // Another device is the faster source, if it can be reached.
  for (Replica &Origin : OnDevices)
    if (&Origin != &Target && (!Target.Dev || Origin.Dev == Target.Dev || !StagesThroughHost))
      takeFrom(Origin, Target, Range, Lock);
  if (&Target == &OnHost)
    return;
  if (StagesThroughHost && Written)
    for (const ByteRange Gap : Target.Valid.gaps(Range))
      refresh(OnHost, Gap, Lock);
  takeFrom(OnHost, Target, Range, Lock);
}

/// Transfers the bytes of `Range` that `Origin` has and `Target` lacks.
void Replicas::takeFrom(Replica &Origin, Replica &Target, ByteRange Range, SchedulerLock &Lock) {
  Origin.Valid.forgetArrivals(Range, Lock);
  for (const ByteRange Gap : Target.Valid.gaps(Range))
    Origin.Valid.visit(Gap,
                       [&](ByteRange Part, Command *) { transfer(Origin, Target, Part, Lock); });
}

/// The transfer does not become one of the buffer's leaves. The command that needs it does, and
/// follows it, so whatever follows that command follows the transfer too.
void Replicas::transfer(Replica &Origin, Replica &Target, ByteRange Range, SchedulerLock &Lock) {
  assert(Origin.Data && Target.Data && &Origin != &Target);
  const auto Side = [&](const Replica &End) -> CopySide {
    if (!End.Dev)
      return {End.Data + Range.Begin};
    return {End.Data + Range.Begin, FALX_USM_DEVICE, End.Dev->id()};
  };
  const Replica &Mover = Target.Dev ? Target : Origin;
  DraftCommand Transfer(CommandKind::Transfer, Mover.Dev, Mover.ContextSerial);
  Work &Job = Transfer->execution().Job;
  Job.emplace<CopyWork>().Parts.push_back({Side(Target), Side(Origin), Range.size()});
  if (!Mover.Dev || blocksCaller(Job, Mover.Dev->backend().facts()))
    Transfer.runOn(Runner::Host);
  Order.followWriters(Transfer, Range, Lock);
  followArrivals(Transfer, Origin, Range, Lock);
  Lock.remember(*Transfer);
  Target.Valid.add(Range, Transfer.share(), Lock);
}

} // namespace falx
