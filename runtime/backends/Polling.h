// Waiting by asking again and again, where a driver's own wait would hold up other threads.
#pragma once

#include "runtime/support/Status.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace falx {

/// Asks `IsDone`, which returns a Result<bool>, until it is true, fails or has been asked for
/// `Patience`. Returns its last answer.
template <typename Query>
Result<bool> pollFor(std::chrono::steady_clock::duration Patience, const Query &IsDone) {
  using Clock = std::chrono::steady_clock;
  for (const Clock::time_point Start = Clock::now();; std::this_thread::yield())
    if (Result<bool> Done = IsDone(); Done.failed() || *Done || Clock::now() - Start > Patience)
      return Done;
}

/// The same, for as long as it takes. A long wait sleeps between questions, for so small a part of
/// the time so far that it ends at most about 3% late.
template <typename Query> Status pollUntilDone(const Query &IsDone) {
  using Clock = std::chrono::steady_clock;
  constexpr Clock::duration Awake = std::chrono::milliseconds(4);
  constexpr Clock::duration LongestSleep = std::chrono::milliseconds(1);
  const Clock::time_point Start = Clock::now();
  Result<bool> Done = pollFor(Awake, IsDone);
  for (; !Done.failed() && !*Done; Done = IsDone())
    std::this_thread::sleep_for(std::min((Clock::now() - Start) / 64, LongestSleep));
  return Done.status();
}

} // namespace falx
