// Waiting without sleeping, for what is likely to take less time than a thread takes to wake.
#pragma once

#include <sched.h>

namespace falx {

/// Returns whether `IsDone` became true within some tens of microseconds.
template <typename Predicate> bool spinUntil(Predicate IsDone) {
  constexpr unsigned Pauses = 64, Yields = 64;
  for (unsigned Round = 0; Round < Pauses + Yields; ++Round) {
    if (IsDone())
      return true;
    if (Round < Pauses)
      __builtin_ia32_pause();
    else
      sched_yield();
  }
  return IsDone();
}

} // namespace falx
