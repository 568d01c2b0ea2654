#include "runtime/scheduler/Scheduler.h"

#include "runtime/scheduler/SchedulerLock.h"
#include "runtime/support/RuntimeCall.h"

#include <algorithm>

namespace falx {

static unsigned poolLimit() { return std::max(32U, std::thread::hardware_concurrency()); }

Scheduler::Scheduler(std::span<Device *const> Devices, KernelLogs &Logs, Tracer *Trace,
                     const WarningHandler &Warn, const SchedulerOptions &Options)
    : Options(Options), Warn(Warn), Trace(Trace), KeepsEdges(Options.KeepFinishedCommands || Trace),
      CommandTrace(Trace ? std::make_unique<CommandTracer>(*Trace, *this) : nullptr),
      Tasks("falx-host-task", poolLimit()), Helpers("falx-helper", poolLimit()) {
  for (Device *Each : Devices)
    StreamPools.push_back(std::make_unique<StreamPool>(*Each, Logs));
}

void Scheduler::close() {
  drain();
  Tasks.stop();
  Helpers.stop();
  for (const Ref<Command> &Each : History)
    Each->releaseDependencies();
  History.clear();
  for (const std::unique_ptr<StreamPool> &Pool : StreamPools)
    Pool->dropTails();
  drain();
}

std::vector<Ref<Command>> Scheduler::pendingCommands(const Queue &Q) {
  const SchedulerLock Lock(*this);
  return Pending.allOf(Q);
}

Ref<Command> Scheduler::anyPending(TicketRange Range) {
  if (Range.After == Range.Last)
    return nullptr;
  const SchedulerLock Lock(*this);
  return Pending.anyIn(Range);
}

void Scheduler::runDeferredFrees() {
  for (const std::unique_ptr<StreamPool> &Pool : StreamPools)
    if (Pool->device().memory().deferredFrees().bytes() != 0)
      runDeferredFrees(*Pool);
}

/// A driver's free waits for all work on the device. So it is left until there is none, unless more
/// has piled up than the memory pool may keep. Then a helper thread does the waiting.
[[gnu::noinline]] void Scheduler::runDeferredFrees(StreamPool &Streams) {
  MemoryPool &Memory = Streams.device().memory();
  DeferredFrees &Frees = Memory.deferredFrees();
  // Custom work and a blocking copy take their place on a stream only when they have been added.
  const auto HasActiveCommands = [this] {
    const SchedulerLock Lock(*this);
    return Active != 0;
  };
  if (!Stream::isAddingCustomWork() && !HasActiveCommands() && Streams.isIdle())
    Frees.freeAll();
  else if (Frees.bytes() > Memory.spareLimit() && Frees.volunteer())
    (void)Helpers.post([&Frees] {
      const RuntimeCall Call;
      Frees.freeAll();
    });
}

void Scheduler::prepareFork() {
  if (const SchedulerLock Lock(*this); Active != 0)
    return;
  // A thread that has settled its last command is still inside the runtime for a moment.
  Tasks.awaitIdle();
  Helpers.awaitIdle();
  // Notes the work that has ended with nobody waiting for it.
  for (const std::unique_ptr<StreamPool> &Pool : StreamPools)
    if (Pool->device().backend().facts().UsesHostMemory)
      (void)Pool->isIdle();
}

bool Scheduler::resumeAfterFork() {
  const auto IsInUse = [](const std::unique_ptr<StreamPool> &Pool) {
    return Pool->device().backend().facts().UsesHostMemory ? !Pool->busyStreams().empty()
                                                           : Pool->hasStreams();
  };
  if (Active != 0 || std::ranges::any_of(StreamPools, IsInUse))
    return false;
  Tasks.forgetThreads();
  Helpers.forgetThreads();
  Errors.markAllPrinted();
  return true;
}

} // namespace falx
