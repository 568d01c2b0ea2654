// Gives each command a span in the trace, and moves it as the command makes its way.
#pragma once

#include "runtime/scheduler/Command.h"
#include "runtime/trace/Tracer.h"

#include <deque>

namespace falx {

class Scheduler;

/// Its methods are called by the thread that carries the command out, with no lock held.
class CommandTracer {
public:
  CommandTracer(Tracer &Trace, Scheduler &Sched) : Trace(Trace), Sched(Sched) {}

  /// The command's dependencies are settled, and it still has its work. If it is bound for a
  /// stream, it is given a profile, so that the stream puts timed markers around it.
  void start(Command &Claimed);
  /// The command has gone to a stream. It is held until its markers can be read.
  void follow(Command &Issued);
  /// The calling thread does the command's work from now on.
  void beginOnHost(const Command &Claimed) { Trace.moveToThisThread(Claimed.span()); }
  /// That work is done, or the host accessor is released.
  void endOnHost(const Command &Claimed) { Trace.end(Claimed.span(), Claimed.failure().failed()); }

  /// Reads the times of the oldest commands, up to the first that is not complete.
  void collect();

private:
  struct InFlight {
    Ref<Command> Issued;
    /// Device time less host time, modulo 2^64.
    std::uint64_t ClockOffset = 0;
  };

  Tracer &Trace;
  Scheduler &Sched;
  std::mutex Mutex;
  std::deque<InFlight> Backlog;
};

} // namespace falx
