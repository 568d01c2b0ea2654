#include "runtime/backends/offload/Queue.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace falx::offload {

using Steady = std::chrono::steady_clock;

/// How long a wait yields before it starts to sleep.
static constexpr Steady::duration Moment = std::chrono::milliseconds(1);

/// The sleeps grow with the wait, from 60 µs to a millisecond.
static void awaitStamp(const Queue::Stamp &Reached) {
  for (const Steady::time_point Start = Steady::now() - Moment; Reached->load() == 0;)
    std::this_thread::sleep_for(std::min((Steady::now() - Start) / 16, Moment));
}

/// Comes before each of the library's waits, which on NVIDIA sleep at once and so wake late.
template <typename Query> static Result<bool> pollBriefly(const Query &IsDone) {
  for (const Steady::time_point Start = Steady::now();; std::this_thread::yield())
    if (Result<bool> Done = IsDone(); Done.failed() || *Done || Steady::now() - Start > Moment)
      return Done;
}

Result<Queue::Stamp> Queue::addStamp() const {
  const auto Set = [](void *Given) {
    const std::unique_ptr<Stamp> Own(static_cast<Stamp *>(Given));
    (*Own)->store(std::chrono::nanoseconds(Steady::now().time_since_epoch()).count());
  };
  const Stamp Made = std::make_shared<Stamp::element_type>();
  auto *const Handed = new Stamp(Made);
  Status Added = call(Ol.LaunchOnHost, Native, Set, Handed);
  if (!Added.failed())
    return Made;
  delete Handed;
  return Added;
}

Result<bool> Queue::isIdle() const {
  return ask<bool>(Ol.GetQueueInfo, Native, QueueInfo::IsEmpty);
}

Status Queue::synchronize() const {
  const auto IsIdle = [this] { return isIdle(); };
  if (const Result<bool> Idle = pollBriefly(IsIdle); Idle.failed() || *Idle)
    return Idle.status();
  if (!IsAmd)
    return call(Ol.SyncQueue, Native);
  // Other threads may keep the queue busy for ever.
  const Result<Stamp> Reached = addStamp();
  if (Reached.failed())
    return Reached.status();
  awaitStamp(*Reached);
  // The host function ends just after it sets the stamp.
  return pollBriefly(IsIdle).status();
}

Event::~Event() {
  if (Native)
    (void)call(Behind->Ol.DestroyEvent, Native);
}

Status Event::record(bool Timed) {
  if (Timed || Behind->IsAmd) {
    const Result<Queue::Stamp> Added = Behind->addStamp();
    if (Added.failed())
      return Added.status();
    Reached = *Added;
  }
  return call(Behind->Ol.CreateEvent, Behind->Native, &Native);
}

Status Event::holdBack(const Queue &Later) {
  return call(Later.Ol.WaitEvents, Later.Native, &Native, 1);
}

Result<bool> Event::hasFired() const {
  if (Behind->IsAmd)
    return Reached->load() != 0;
  return ask<bool>(Behind->Ol.GetEventInfo, Native, EventInfo::IsComplete);
}

Status Event::wait() const {
  if (const Result<bool> Fired = pollBriefly([this] { return hasFired(); });
      Fired.failed() || *Fired)
    return Fired.status();
  if (!Behind->IsAmd)
    return call(Behind->Ol.SyncEvent, Native);
  awaitStamp(Reached);
  return Status::ok();
}

} // namespace falx::offload
