// The scheduler's methods that block, or ask whether they would.
#include "runtime/scheduler/Queue.h"
#include "runtime/scheduler/SchedulerLock.h"
#include "runtime/support/Spin.h"

#include <algorithm>

namespace falx {

static constexpr std::chrono::milliseconds LongestSpinForCopy{1};

/// The host accessor at the end of the command's chain of blockers, if this thread made it.
static const AccessorHolder *ownBlockingAccessor(Command &Awaited, const SchedulerLock &Lock) {
  Command *Root = &Awaited;
  while (Command *Blocker = Root->parking(Lock).Blocker)
    Root = Blocker;
  const AccessorHolder *Holder = Root->holder();
  return Holder && pthread_equal(Holder->Thread, pthread_self()) ? Holder : nullptr;
}

static std::string selfWaitMessage(const AccessorHolder &Accessor) {
  const std::string Locate = Accessor.MadeBy.command();
  return std::string("this thread is waiting for work that its own host accessor blocks: the ") +
         (Accessor.Writes ? "writing" : "read-only") + " host_accessor to a buffer of " +
         std::to_string(Accessor.Bytes) +
         " bytes. The wait cannot end until that accessor is destroyed. End its scope before "
         "waiting." +
         (Locate.empty() ? "" : " This shows where it was made: " + Locate);
}

void Scheduler::awaitSettled(Command &Awaited) {
  const auto IsSettled = [&] { return Awaited.isSettled(); };
  if (IsSettled())
    return;
  settleFinishingTask();
  if (spinUntil(IsSettled, Tasks.lastCore()))
    return;
  // A helper makes a blocking copy as soon as the device gets to it. An iterative solver waits for
  // such a copy after each short kernel, and would lose much of its time to waking up.
  if (Awaited.kind() == CommandKind::Copy && Awaited.runner() == Runner::Host)
    for (const auto End = std::chrono::steady_clock::now() + LongestSpinForCopy;
         std::chrono::steady_clock::now() < End;)
      if (spinUntil(IsSettled, Helpers.lastCore()))
        return;

  const bool IsTask = isRunningTask();
  if (IsTask) {
    const SchedulerLock Lock(*this);
    AwaitedByTasks.push_back(&Awaited);
    Changed.notify_all();
  }
  ThreadPool::sleep(IsSettled, [&] { sleepUntilSettled(Awaited); });
  if (IsTask) {
    const SchedulerLock Lock(*this);
    AwaitedByTasks.erase(std::ranges::find(AwaitedByTasks, &Awaited));
  }
}

void Scheduler::sleepUntilSettled(Command &Awaited) {
  const auto IsSettled = [&] { return Awaited.isSettled(); };
  SchedulerLock Held(*this);
  Awaited.watch(Held);
  // The accessor may have been moved to another thread, so this is a warning and not an error.
  while (!Changed.wait_for(Held.Lock, Options.SelfWaitPatience, IsSettled)) {
    if (const AccessorHolder *Own = ownBlockingAccessor(Awaited, Held)) {
      const AccessorHolder Accessor = *Own;
      Held.Lock.unlock();
      Warn(selfWaitMessage(Accessor));
      Held.Lock.lock();
      Changed.wait(Held.Lock, IsSettled);
    }
  }
}

Status Scheduler::await(Command &Awaited) {
  awaitSettled(Awaited);
  return Awaited.state() == CommandState::Enqueued ? Awaited.stream()->await(Awaited)
                                                   : Status::ok();
}

Status Scheduler::awaitDependencies(Command &Dependent) {
  Status Outcome;
  for (const Dependency &Each : Dependent.dependencies())
    if (Status Awaited = await(*Each.On); !Outcome.failed())
      Outcome = std::move(Awaited);
  return Outcome;
}

void Scheduler::reportLate(Command &Subject, const Status &Failure) {
  if (Subject.queue())
    Subject.queue()->report(Failure, &Subject);
  else
    Warn(Failure.message());
}

void Scheduler::awaitQuietly(Command &Awaited) {
  if (const Status Outcome = await(Awaited); Outcome.failed())
    reportLate(Awaited, Outcome);
}

bool Scheduler::poll(Command &Polled) {
  if (const CommandState State = Polled.state(); State != CommandState::Enqueued)
    return State > CommandState::Enqueued;
  const Result<bool> Done = Polled.stream()->poll(Polled);
  if (Done.failed())
    reportLate(Polled, Done.status());
  return Done.failed() || *Done;
}

void Scheduler::awaitPending(const Queue &Q) {
  const TicketRange SoFar{0, lastTicket()};
  // The newest comes first: in a chain, that leaves nothing else to wait for.
  const auto Newest = [&]() -> Ref<Command> {
    const SchedulerLock Lock(*this);
    return Pending.newestOf(Q, SoFar);
  };
  while (const Ref<Command> Awaited = Newest())
    awaitSettled(*Awaited);
}

void Scheduler::afterWait() {
  Retired.collect(8);
  runDeferredFrees();
}

void Scheduler::drain() {
  // A native command that calls exit holds up its own thread's commands, so none is waited for.
  if (!Stream::isAddingCustomWork()) {
    // A host task may itself be what calls exit. Others may be waiting for that one, or for a host
    // accessor that will never be released.
    const std::size_t Own = isRunningTask() ? 1 : 0;
    SchedulerLock Held(*this);
    Changed.wait(Held.Lock, [&] {
      const std::size_t Stuck = std::ranges::count(AwaitedByTasks, false, &Command::isSettled);
      return Active <= Own + Stuck;
    });
  }
  for (const std::unique_ptr<StreamPool> &Pool : StreamPools)
    for (Stream *Each : Pool->busyStreams())
      if (const Status Outcome = Each->awaitAll(); Outcome.failed())
        Warn(Outcome.message());
  if (CommandTrace)
    CommandTrace->collect();
  Retired.collectAll();
  afterWait();
}

} // namespace falx
