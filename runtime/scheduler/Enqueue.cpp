// The walk that takes commands to their streams.
//
// A thread that has claimed a command looks at its dependencies in order. It claims those that are
// Ready and enqueues them first, keeping a stack in place of recursion. At one that another thread
// has, or that is blocked, it parks the command. Whoever settles that dependency puts the parked
// commands on its own stack, and so carries on with them.
#include "runtime/scheduler/Queue.h"
#include "runtime/scheduler/SchedulerLock.h"
#include "runtime/support/Spin.h"

#include <algorithm>

namespace falx {

static Command *firstUnsettledDependency(Command &Claimed) {
  std::uint32_t &Settled = Claimed.execution().SettledDependencies;
  for (const auto &All = Claimed.dependencies(); Settled < All.size(); ++Settled)
    if (!All[Settled].On->isSettled())
      return All[Settled].On.get();
  return nullptr;
}

/// The first dependency whose result the command needs and cannot have.
Command *Scheduler::failedDependency(const Command &Dependent) {
  for (const Dependency &Each : Dependent.dependencies())
    if (Each.Why == Reason::Result && Each.On->state() == CommandState::Failed)
      return Each.On.get();
  return nullptr;
}

[[gnu::flatten]] Status Scheduler::enqueue(Command &Claimed) {
  assert(Claimed.state() == CommandState::Claimed);
  Walk Current;
  Current.Root = &Claimed;
  // Most commands can start at once, and wake nothing.
  if (!firstUnsettledDependency(Claimed)) {
    start(Claimed, Current);
    Current.Root = nullptr;
  }
  if (Current.Root || !Current.Stack.empty())
    run(Current);
  return std::move(Current.Refusal);
}

[[gnu::noinline]] void Scheduler::run(Walk &Current) {
  while (!Current.Stack.empty() || Current.Root) {
    const bool IsRoot = Current.Stack.empty();
    Command &Top = IsRoot ? *Current.Root : *Current.Stack.back();
    Command *const Blocker = firstUnsettledDependency(Top);
    if (Blocker && Blocker->tryClaim()) {
      Current.Stack.push_back(Blocker);
      continue;
    }
    if (Blocker && !park(Top, *Blocker))
      continue;

    Ref<Command> Held;
    if (!IsRoot) {
      Held = std::move(Current.Stack.back());
      Current.Stack.pop_back();
    }
    if (!Blocker)
      start(Top, Current);
    // From here on its failures are asynchronous, even if this same walk resumes it.
    if (IsRoot)
      Current.Root = nullptr;
  }
}

/// The command outlasts the walk that has it now, so queues and `drain` must be able to find it.
void Scheduler::block(Command &Claimed, const SchedulerLock &Lock) {
  if (Claimed.ticket() == 0) {
    Pending.add(Claimed, Lock);
    ++Active;
  }
  Claimed.setState(CommandState::Blocked);
}

/// Returns false, and leaves the command with the caller, if the blocker has settled meanwhile.
bool Scheduler::park(Command &Claimed, Command &Blocker) {
  // Wait briefly for a blocker that another thread is launching. If this command were parked, that
  // thread would have to launch it too.
  spinUntil([&] { return Blocker.state() != CommandState::Claimed; });
  ownBorrowedData(Claimed.execution().Job);
  const SchedulerLock Lock(*this);
  Blocker.watch(Lock);
  if (Blocker.isSettled())
    return false;
  block(Claimed, Lock);
  assert(!Claimed.parking(Lock).Blocker && "a command is parked in one place");
  Claimed.parking(Lock).Blocker = &Blocker;
  Blocker.parking(Lock).Parked.emplace_back(&Claimed);
  // Wake `drain` if all that may still be active are sleeping host tasks and its own caller.
  if (--Active <= AwaitedByTasks.size() + 1)
    Changed.notify_all();
  return true;
}

/// Whether the command is one of the user's, whose failure its queue should hear of.
static bool isReportable(const Command &Subject) {
  return Subject.queue() && Subject.kind() != CommandKind::Connect;
}

/// Whether putting the command on a stream would change nothing.
static bool hasNothingToDo(Command &Claimed) {
  return isEmpty(Claimed.execution().Job) &&
         std::ranges::all_of(Claimed.dependencies(),
                             [](const Dependency &Each) { return Each.On->isKnownComplete(); });
}

/// All the command's dependencies are settled.
void Scheduler::start(Command &Claimed, Walk &Current) {
  if (CommandTrace) [[unlikely]]
    CommandTrace->start(Claimed);
  if (const Command *Failed = failedDependency(Claimed)) {
    inheritFailure(Claimed, *Failed);
  } else if (Claimed.runner() == Runner::Stream && !hasNothingToDo(Claimed)) {
    Status Issued = issue(Claimed);
    if (!Issued.failed())
      return settleOnStream(Claimed, Current);
    fail(Claimed, std::move(Issued), Current);
  }
  // A command that will not run must still end after its dependencies: others rely on that order.
  startOnHost(Claimed, Current);
}

[[gnu::cold, gnu::noinline]] void Scheduler::inheritFailure(Command &Claimed,
                                                            const Command &Failed) {
  const Status &Failure = Claimed.execution().Failure = Failed.failure();
  Claimed.execution().Job = {};
  if (isReportable(Claimed))
    Claimed.queue()->report({Failure.code(), std::string("a ") + kindName(Claimed.kind()) +
                                                 " did not run, because a command that it depends "
                                                 "on failed: " +
                                                 Failure.message()},
                            &Claimed);
}

Status Scheduler::issue(Command &Claimed) {
  Device &Dev = *Claimed.device();
  if (Dev.hasLostDriver())
    return Dev.checkDriver();
  if (Claimed.times())
    Dev.clock().now(); // After a long stay in the graph, this renews the markers' time base.
  // Work that blocks a thread gets an idle stream to itself, so that it holds up nothing else.
  const bool Blocks = Claimed.runner() != Runner::Stream;
  const bool UsesQueuesStream = Claimed.queue() && !Blocks;
  const Result<Stream *> Chosen = UsesQueuesStream
                                      ? Claimed.queue()->streamFor(Claimed)
                                      : streams(Dev).lease(Priority::Normal, /*MayBeBusy=*/!Blocks);
  if (Chosen.failed())
    return Chosen.status();
  Status Outcome = (*Chosen)->issue(Claimed);
  if (!UsesQueuesStream)
    streams(Dev).giveBack(**Chosen);
  return Outcome;
}

void Scheduler::settleOnStream(Command &Claimed, Walk &Current) {
  Execution &Run = Claimed.execution();
  Run.Job.emplace<std::monostate>();
  Owned UserState = std::move(Run.UserState);
  settle(Claimed, CommandState::Enqueued, Current);
  if (CommandTrace) [[unlikely]]
    CommandTrace->follow(Claimed);
  if (UserState.needsDestroying()) {
    Retirement::Users Alone;
    Alone.push_back(&Claimed);
    Retired.add(std::move(Alone), std::move(UserState));
  }
}

[[gnu::cold, gnu::noinline]] void Scheduler::fail(Command &Claimed, Status Failure, Walk &Current) {
  Claimed.execution().Job = {};
  if (&Claimed == Current.Root) {
    Current.Refusal = std::move(Failure);
    return;
  }
  if (isReportable(Claimed))
    Claimed.queue()->report(Failure, &Claimed);
  Claimed.execution().Failure = std::move(Failure);
}

void Scheduler::settle(Command &Claimed, CommandState Final, Walk &Current) {
  assert(Final >= CommandState::Enqueued);
  assert((Final == CommandState::Failed) == Claimed.failure().failed());
  assert(Final != CommandState::Enqueued || Claimed.stream());
  // Most commands are neither pending nor watched, and need no lock. A watcher sets its flag and
  // then reads the state, and this does the reverse, so at least one of them sees the other.
  const bool IsPending = Claimed.ticket() != 0;
  if (!IsPending)
    Claimed.setState(Final);
  if (IsPending || Claimed.isWatched())
    wakeDependents(Claimed, Final, Current);
  Claimed.releaseDependencies();
}

[[gnu::noinline]] void Scheduler::wakeDependents(Command &Claimed, CommandState Final,
                                                 Walk &Current) {
  const SchedulerLock Lock(*this);
  if (Claimed.ticket() != 0) {
    Claimed.setState(Final);
    Pending.remove(Claimed);
    assert(Active != 0);
    --Active;
  }
  std::vector<Ref<Command>> &Parked = Claimed.parking(Lock).Parked;
  Active += Parked.size();
  // In reverse, so that they leave the stack in the order of their submission.
  for (; !Parked.empty(); Parked.pop_back()) {
    Parked.back()->parking(Lock).Blocker = nullptr;
    Current.Stack.push_back(std::move(Parked.back()));
  }
  Changed.notify_all();
}

} // namespace falx
