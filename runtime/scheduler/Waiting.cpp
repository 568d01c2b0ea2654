// The scheduler's methods that block, or ask whether they would.
#include "runtime/scheduler/Scheduler.h"

#include "runtime/platform/Runtime.h"
#include "runtime/scheduler/Queue.h"
#include "runtime/support/Spin.h"

#include <algorithm>

namespace falx {

/// The host accessor at the end of the command's chain of blockers, if this thread made it. Needs
/// the scheduler's lock.
static const Holder *ownBlockingAccessor(const Command &Awaited) {
  const Command *Root = &Awaited;
  while (Root->Waits.Blocker)
    Root = Root->Waits.Blocker;
  const Holder *HeldBy = Root->HeldBy.get();
  return HeldBy && pthread_equal(HeldBy->Thread, pthread_self()) ? HeldBy : nullptr;
}

static std::string selfWaitMessage(const Holder &Accessor) {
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
  settleFinishing();
  if (spinUntil(IsSettled, Tasks.lastCore()))
    return;
  std::unique_lock Lock(Mutex);
  Awaited.Watched = true;
  // The accessor may have been moved to another thread, so this is a warning and not an error.
  while (!Changed.wait_for(Lock, Owner.options().SelfWaitPatience, IsSettled)) {
    if (const Holder *Own = ownBlockingAccessor(Awaited)) {
      const Holder Accessor = *Own;
      Lock.unlock();
      Owner.options().Warn(selfWaitMessage(Accessor));
      Lock.lock();
      Changed.wait(Lock, IsSettled);
    }
  }
}

Status Scheduler::await(Command &Awaited) {
  awaitSettled(Awaited);
  return Awaited.state() == CommandState::Enqueued ? Awaited.Place.Lane->await(Awaited)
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
  if (Subject.Source)
    Subject.Source->report(Failure);
  else
    Owner.options().Warn(Failure.message());
}

void Scheduler::awaitQuietly(Command &Awaited) {
  if (const Status Outcome = await(Awaited); Outcome.failed())
    reportLate(Awaited, Outcome);
}

Status Scheduler::copyNow(Device &Where, std::uint64_t ContextSerial, const Copy &Bytes) {
  const auto Transfer = makeRef<Command>(CommandKind::Transfer, &Where, ContextSerial);
  Transfer->RunsOn = Runner::Host;
  Transfer->Job.emplace<CopyWork>().Parts.push_back(Bytes);
  const Status Refusal = enqueue(*Transfer, EnqueueMode::Blocking).Refusal;
  awaitQuietly(*Transfer);
  return Refusal.failed() ? Refusal : Transfer->Failure;
}

bool Scheduler::poll(Command &Polled) {
  if (const CommandState State = Polled.state(); State != CommandState::Enqueued)
    return State > CommandState::Enqueued;
  const Result<bool> Done = Polled.Place.Lane->poll(Polled);
  if (Done.failed())
    reportLate(Polled, Done.status());
  return Done.failed() || *Done;
}

void Scheduler::awaitPending(Queue &Source) {
  std::unique_lock Lock(Mutex);
  const std::uint64_t Limit = LastTicket;
  // The newest comes first: in a chain, that leaves nothing else to wait for.
  while (!Source.Pending.empty() && Source.Pending.front()->Waits.Ticket <= Limit) {
    Ref<Command> Newest = *std::find_if(Source.Pending.rbegin(), Source.Pending.rend(),
                                        [&](Command *Each) { return Each->Waits.Ticket <= Limit; });
    Lock.unlock();
    awaitSettled(*Newest);
    Newest = nullptr;
    Lock.lock();
  }
}

std::vector<Ref<Command>> Scheduler::pendingCommands(Queue &Source) {
  const std::lock_guard Lock(Mutex);
  return {Source.Pending.begin(), Source.Pending.end()};
}

void Scheduler::afterWait() { Retired.collect(8); }

void Scheduler::drain() {
  {
    // A host task may itself be what calls exit.
    const std::size_t Own = isRunningTask() ? 1 : 0;
    std::unique_lock Lock(Mutex);
    Changed.wait(Lock, [&] { return Active <= Own; });
  }
  for (const std::unique_ptr<StreamPool> &Pool : StreamPools)
    for (Stream *Each : Pool->all())
      if (const Status Outcome = Each->awaitAll(); Outcome.failed())
        Owner.options().Warn(Outcome.message());
  Retired.collectAll();
  afterWait();
}

} // namespace falx
