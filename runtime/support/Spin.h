// Waiting without sleeping, for what is likely to take less time than a thread takes to wake.
#pragma once

#include <sched.h>

namespace falx {

/// Returns whether `IsDone` became true within some tens of microseconds. `PeerCore` is where the
/// awaited thread last ran: on this thread's own core it makes no progress until this one yields.
template <typename Predicate> bool spinUntil(Predicate IsDone, int PeerCore = -1) {
  constexpr unsigned Yields = 64;
  const unsigned Pauses = PeerCore >= 0 && PeerCore == sched_getcpu() ? 0 : 128;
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
