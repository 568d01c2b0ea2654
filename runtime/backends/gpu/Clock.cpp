#include "runtime/backends/gpu/Clock.h"

#include <chrono>
#include <cmath>

namespace falx::gpu {

/// Up to here a float's steps are an eighth of a microsecond.
static constexpr float PreciseMilliseconds = 2048;

Clock::~Clock() {
  Latest = nullptr;
  for (const std::unique_ptr<Stamp> &Each : Stamps.all())
    Driver.destroyEvent(Each->Event);
  if (OwnStream.Native)
    (void)Driver.destroyStream(OwnStream);
}

Result<std::shared_ptr<Clock::Stamp>> Clock::record(Handle Stream) {
  std::shared_ptr<Stamp> Made(&Stamps.take(), [this](Stamp *Unused) {
    Unused->Base = nullptr;
    Stamps.give(*Unused);
  });
  if (Status Recorded = Driver.record(Stream, Made->Event, /*Timed=*/true); Recorded.failed())
    return Recorded;
  const std::lock_guard Guard(Lock);
  Made->Base = Latest;
  return Made;
}

Result<std::uint64_t> Clock::now() {
  std::unique_lock Guard(Lock);
  if (!OwnStream.Native) {
    // Streams of one priority share hardware queues, where this one would wait for long kernels.
    const Result<Handle> Made = Driver.createStream(Device, Priority::High);
    if (Made.failed())
      return Made.status();
    OwnStream = *Made;
  }
  Guard.unlock();

  const Result<std::shared_ptr<Stamp>> Present = record(OwnStream);
  if (Present.failed())
    return Present.status();
  if (Status Fired = Driver.wait((*Present)->Event); Fired.failed())
    return Fired;

  Guard.lock();
  if (!Latest) {
    Latest = *Present;
    return Latest->Time =
               std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch())
                   .count();
  }
  (*Present)->Base = Latest;
  Guard.unlock();
  const Result<std::uint64_t> Time = read(*Present);
  Guard.lock();
  if (!Time.failed())
    Latest = *Present;
  return Time;
}

Result<std::uint64_t> Clock::read(const std::shared_ptr<Stamp> &Fired) {
  const std::lock_guard Guard(Lock);
  if (!Fired->Base)
    return Fired->Time;
  Result<float> Interval = Driver.millisecondsBetween(Fired->Base->Event, Fired->Event);
  const auto IsCoarse = [&] {
    return !Interval.failed() && std::abs(*Interval) > PreciseMilliseconds;
  };
  // A stamp that waited long in its stream is far from its base, and the latest may be nearer.
  if (IsCoarse() && Fired->Base != Latest) {
    const Result<float> Other = Driver.millisecondsBetween(Latest->Event, Fired->Event);
    if (!Other.failed() && std::abs(*Other) < std::abs(*Interval)) {
      Interval = Other;
      Fired->Base = Latest;
    }
  }
  if (Interval.failed())
    return Interval.status();
  Fired->Time = Fired->Base->Time + std::llround(*Interval * 1e6);
  Fired->Base = nullptr;
  // If this is a command's start, its end is then measured from here, and so precisely.
  if (IsCoarse())
    Latest = Fired;
  return Fired->Time;
}

} // namespace falx::gpu
