// The commands that a thread carries out itself: host tasks, copies that block, host accessors, and
// those that failed or have no work, which must only wait for their dependencies.
#include "runtime/scheduler/Queue.h"
#include "runtime/scheduler/SchedulerLock.h"
#include "runtime/support/RuntimeCall.h"

#include <algorithm>
#include <cstring>

namespace falx {

/// A blocking copy up to this size takes about as long as handing it to another thread.
static constexpr std::size_t QuickCopyBytes = 128 << 10;

/// The host task whose function this thread is running.
static constinit thread_local Command *RunningTask = nullptr;
/// The command whose captures this thread is destroying, just before it settles that command.
static constinit thread_local Command *FinishingTask = nullptr;

bool Scheduler::isRunningTask() { return RunningTask || FinishingTask; }

static CommandState finalState(const Command &Done) {
  return Done.failure().failed() ? CommandState::Failed : CommandState::Finished;
}

void Scheduler::startOnHost(Command &Claimed, Walk &Current) {
  if (!isQuickOnHost(Claimed) && !(Current.MayWait && Claimed.kind() == CommandKind::Transfer)) {
    const Status Posted = handOver(Claimed);
    if (!Posted.failed())
      return;
    // This thread can stand in for a helper. It cannot run a task, which may want a lock it holds.
    if (std::holds_alternative<TaskWork>(Claimed.execution().Job))
      fail(Claimed, {Posted.code(), "cannot run a host task: " + Posted.message()}, Current);
  }
  runOnHost(Claimed, Current);
}

/// Whether runOnHost would neither wait for other commands nor take long.
bool Scheduler::isQuickOnHost(Command &Claimed) {
  const Execution &Run = Claimed.execution();
  if (isEmpty(Run.Job))
    return std::ranges::all_of(Claimed.dependencies(),
                               [](const Dependency &Each) { return Each.On->isKnownComplete(); }) &&
           (!Run.OnStream || Run.OnStream->hasPassed(Run.Position));
  const std::size_t Bytes = movedBytes(Run.Job);
  return Bytes != 0 && Bytes <= QuickCopyBytes &&
         std::ranges::all_of(Claimed.dependencies(),
                             [this](const Dependency &Each) { return poll(*Each.On); });
}

/// Gives the command to a pool's thread. After a failure it is still the caller's.
Status Scheduler::handOver(Command &Claimed) {
  Work &Job = Claimed.execution().Job;
  ownBorrowedData(Job);
  ThreadPool &Pool = std::holds_alternative<TaskWork>(Job) ? Tasks : Helpers;
  block(Claimed, SchedulerLock(*this));
  // A plain pointer keeps the job small enough for std::function to hold without allocating.
  Claimed.retain();
  const auto Carry = [this, Handed = &Claimed] {
    const RuntimeCall Call;
    const Ref<Command> Held = Ref<Command>::adopt(Handed);
    Walk Resumed;
    runOnHost(*Held, Resumed);
    run(Resumed);
  };
  // A task is likely to wait for what it submits. Running that first keeps the sleeping tasks few.
  Status Posted = Pool.post(Carry, RunningTask ? ThreadPool::Turn::First : ThreadPool::Turn::Last);
  if (Posted.failed())
    Claimed.release();
  return Posted;
}

void Scheduler::runOnHost(Command &Claimed, Walk &Current) {
  Execution &Run = Claimed.execution();
  Status Outcome = awaitDependencies(Claimed);
  // A failed issue may have left part of the work on a stream.
  if (Run.OnStream)
    (void)Run.OnStream->await(Claimed);
  if (CommandTrace) [[unlikely]]
    CommandTrace->beginOnHost(Claimed);
  const bool IsTimed = Run.Times && !Claimed.device()->hasLostDriver();
  if (IsTimed)
    Run.Times->Start = Claimed.device()->clock().now();
  if (!Outcome.failed() && !isEmpty(Run.Job))
    Outcome = runAndAwait(Claimed);
  if (IsTimed)
    Run.Times->End = Claimed.device()->clock().now();
  if (Outcome.failed() && !Run.Failure.failed())
    fail(Claimed, std::move(Outcome), Current);
  finish(Claimed, Current);
}

void Scheduler::runTask(Command &Claimed, const TaskWork &Task) {
  afterWait();
  Claimed.noteStarted();
  Command *const Outer = std::exchange(RunningTask, &Claimed);
  falx_error *Thrown =
      Task.Through ? Task.Through->call(Task.Run, Task.State) : Task.Run(Task.State);
  // The task forked, and this is the child. Its only thread has nothing left to do.
  if (RuntimeCall::isRefused())
    std::exit(EXIT_SUCCESS);
  RunningTask = Outer;
  // What a task throws is the user's own affair, and does not stop its dependents.
  if (Thrown)
    Claimed.queue()->report(Ref<falx_error>::adopt(Thrown), &Claimed);
}

Status Scheduler::runAndAwait(Command &Claimed) {
  const Execution &Run = Claimed.execution();
  if (const auto *Task = std::get_if<TaskWork>(&Run.Job)) {
    runTask(Claimed, *Task);
    return Status::ok();
  }
  if (!Claimed.device()) {
    // A transfer out of a copy that the exit hook saved on the host.
    for (const Copy &Part : std::get<CopyWork>(Run.Job).Parts)
      std::memcpy(Part.To.Address, Part.From.Address, Part.RowBytes);
    return Status::ok();
  }
  const Status Issued = issue(Claimed);
  const Status Awaited = Run.OnStream ? Run.OnStream->await(Claimed) : Status::ok();
  return Issued.failed() ? Issued : Awaited;
}

void Scheduler::finish(Command &Claimed, Walk &Current) {
  if (CommandTrace) [[unlikely]]
    CommandTrace->endOnHost(Claimed);
  Claimed.execution().Job = {};
  Owned Captures = std::move(Claimed.execution().UserState);
  Command *const Outer = std::exchange(FinishingTask, &Claimed);
  Captures = {};
  if (std::exchange(FinishingTask, Outer))
    settle(Claimed, finalState(Claimed), Current);
}

/// A task may have captured the last copy of a buffer, whose destructor waits for that very task.
/// So a thread that is about to wait while it destroys captures first settles their task.
void Scheduler::settleFinishingTask() {
  if (Command *Task = std::exchange(FinishingTask, nullptr)) {
    Walk Resumed;
    settle(*Task, finalState(*Task), Resumed);
    run(Resumed);
  }
}

Status Scheduler::acquire(Command &HostAccess) {
  assert(HostAccess.runner() == Runner::User && HostAccess.state() == CommandState::Blocked);
  const TraceScope Waiting(Trace, "wait", "wait for a buffer");
  for (const Dependency &Each : HostAccess.dependencies()) {
    if (Each.On->tryClaim()) {
      Walk Current{.MayWait = true};
      Current.Stack.push_back(Each.On);
      run(Current);
    }
    awaitSettled(*Each.On);
  }
  Status Outcome = awaitDependencies(HostAccess);
  if (const Command *Failed = failedDependency(HostAccess))
    Outcome = Failed->failure();
  afterWait();
  if (CommandTrace) [[unlikely]]
    CommandTrace->start(HostAccess);
  if (Outcome.failed()) {
    HostAccess.execution().Failure = Outcome;
    release(HostAccess);
  }
  return Outcome;
}

void Scheduler::release(Command &HostAccess) {
  Walk Resumed;
  finish(HostAccess, Resumed);
  run(Resumed);
}

Status Scheduler::copyNow(Device &Dev, std::uint64_t ContextSerial, const Copy &Bytes) {
  CopyWork Job;
  Job.Parts.push_back(Bytes);
  return runNow(Dev, ContextSerial, std::move(Job));
}

Status Scheduler::runNow(Device &Dev, std::uint64_t ContextSerial, Work Job) {
  DraftCommand Transfer(CommandKind::Transfer, &Dev, ContextSerial);
  Transfer.runOn(Runner::Host);
  Transfer.startAs(CommandState::Claimed);
  Transfer->execution().Job = std::move(Job);
  Walk Current{.Root = &*Transfer, .MayWait = true};
  run(Current);
  assert(Transfer->isKnownComplete());
  return std::move(Current.Refusal);
}

} // namespace falx
