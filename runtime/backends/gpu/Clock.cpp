#include "runtime/backends/gpu/Clock.h"

#include <chrono>
#include <cmath>

namespace falx::gpu {

/// Up to here a float's steps are an eighth of a microsecond.
static constexpr float PreciseMilliseconds = 2048;

Clock::~Clock() {
  Latest = nullptr;
  for (const std::unique_ptr<Stamp> &Each : Stamps.all())
    Api.destroyEvent(Each->Event);
  if (Quiet.Native)
    (void)Api.destroyStream(Quiet);
}

Result<std::shared_ptr<Clock::Stamp>> Clock::record(Handle Stream) {
  std::shared_ptr<Stamp> Made(&Stamps.take(), [this](Stamp *Unused) {
    Unused->Base = nullptr;
    Stamps.give(*Unused);
  });
  if (Status Recorded = Api.record(Stream, Made->Event, /*Timed=*/true); Recorded.failed())
    return Recorded;
  const std::lock_guard Guard(Lock);
  Made->Base = Latest;
  return Made;
}

Result<std::uint64_t> Clock::now() {
  std::unique_lock Guard(Lock);
  if (!Quiet.Native) {
    // Streams of one priority share hardware queues, where this one would wait for long kernels.
    const Result<Handle> Made = Api.createStream(Device, Priority::High);
    if (Made.failed())
      return Made.status();
    Quiet = *Made;
  }
  Guard.unlock();

  const Result<std::shared_ptr<Stamp>> Present = record(Quiet);
  if (Present.failed())
    return Present.status();
  if (Status Fired = Api.wait((*Present)->Event); Fired.failed())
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
  Result<float> Interval = Api.millisecondsBetween(Fired->Base->Event, Fired->Event);
  const auto IsCoarse = [&] {
    return !Interval.failed() && std::abs(*Interval) > PreciseMilliseconds;
  };
  // After a long stay in a stream, a command's start becomes the base for its end.
  if (IsCoarse() && Fired->Base != Latest) {
    const Result<float> Other = Api.millisecondsBetween(Latest->Event, Fired->Event);
    if (!Other.failed() && std::abs(*Other) < std::abs(*Interval)) {
      Interval = Other;
      Fired->Base = Latest;
    }
  }
  if (Interval.failed())
    return Interval.status();
  Fired->Time = Fired->Base->Time + std::llround(*Interval * 1e6);
  Fired->Base = nullptr;
  if (IsCoarse())
    Latest = Fired;
  return Fired->Time;
}

} // namespace falx::gpu
