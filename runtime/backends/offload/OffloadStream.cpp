#include "runtime/backends/offload/OffloadStream.h"

#include "runtime/backends/Polling.h"

namespace falx::offload {

using Steady = std::chrono::steady_clock;

static Status awaitStamp(const OffloadStream::Stamp &Reached) {
  return pollUntilDone([&] { return Result<bool>(Reached->load() != 0); });
}

/// Comes before each of the library's waits, which on NVIDIA sleep at once and so wake late.
template <typename Query> static Result<bool> pollBriefly(const Query &IsDone) {
  return pollFor(std::chrono::milliseconds(1), IsDone);
}

Result<OffloadStream::Stamp> OffloadStream::addStamp() const {
  const auto Set = [](void *Given) {
    const std::unique_ptr<Stamp> Own(static_cast<Stamp *>(Given));
    (*Own)->store(std::chrono::nanoseconds(Steady::now().time_since_epoch()).count());
  };
  const Stamp Made = std::make_shared<Stamp::element_type>();
  auto *const Handed = new Stamp(Made);
  Status Added = call(Offload.LaunchOnHost, Native, Set, Handed);
  if (!Added.failed())
    return Made;
  delete Handed;
  return Added;
}

Result<bool> OffloadStream::isIdle() const {
  return ask<bool>(Offload.GetQueueInfo, Native, QueueInfo::IsEmpty);
}

Status OffloadStream::synchronize() const {
  const auto IsIdle = [this] { return isIdle(); };
  if (const Result<bool> Idle = pollBriefly(IsIdle); Idle.failed() || *Idle)
    return Idle.status();
  if (!IsAmd)
    return call(Offload.SyncQueue, Native);
  // Other threads may keep the queue busy for ever, so wait for this point and not for idleness.
  const Result<Stamp> Reached = addStamp();
  if (Reached.failed())
    return Reached.status();
  (void)awaitStamp(*Reached);
  // The host function ends just after it sets the stamp.
  return pollBriefly(IsIdle).status();
}

OffloadEvent::~OffloadEvent() {
  if (Native)
    (void)call(Stream->Offload.DestroyEvent, Native);
}

Status OffloadEvent::record(bool Timed) {
  if (Timed || Stream->IsAmd) {
    const Result<OffloadStream::Stamp> Added = Stream->addStamp();
    if (Added.failed())
      return Added.status();
    Reached = *Added;
  }
  return call(Stream->Offload.CreateEvent, Stream->Native, &Native);
}

Status OffloadEvent::holdBack(const OffloadStream &Later) {
  return call(Later.Offload.WaitEvents, Later.Native, &Native, 1);
}

Result<bool> OffloadEvent::hasFired() const {
  if (Stream->IsAmd)
    return Reached->load() != 0;
  return ask<bool>(Stream->Offload.GetEventInfo, Native, EventInfo::IsComplete);
}

Status OffloadEvent::wait() const {
  if (const Result<bool> Fired = pollBriefly([this] { return hasFired(); });
      Fired.failed() || *Fired)
    return Fired.status();
  return Stream->IsAmd ? awaitStamp(Reached) : call(Stream->Offload.SyncEvent, Native);
}

} // namespace falx::offload
