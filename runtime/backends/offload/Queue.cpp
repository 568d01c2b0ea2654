#include "runtime/backends/offload/Queue.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace falx::offload {

using Steady = std::chrono::steady_clock;

/// How long a wait yields before it starts to sleep, and its longest sleep.
static constexpr Steady::duration Moment = std::chrono::milliseconds(1);

static void awaitStamp(const Queue::Stamp &Reached) {
  for (const Steady::time_point Start = Steady::now(); Reached->load() == 0;) {
    if (const Steady::duration Waited = Steady::now() - Start; Waited < Moment)
      std::this_thread::yield();
    else
      std::this_thread::sleep_for(std::min(Waited / 16, Moment));
  }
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
  if (!IsAmd)
    return call(Ol.SyncQueue, Native);
  for (const auto Start = Steady::now(); Steady::now() - Start < Moment; std::this_thread::yield())
    if (const Result<bool> Idle = isIdle(); Idle.failed() || *Idle)
      return Idle.status();
  // Other threads may keep the queue busy for ever.
  const Result<Stamp> Reached = addStamp();
  if (!Reached.failed())
    awaitStamp(*Reached);
  return Reached.status();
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
  if (!Behind->IsAmd)
    return call(Behind->Ol.SyncEvent, Native);
  awaitStamp(Reached);
  return Status::ok();
}

} // namespace falx::offload
