// The walk that enqueues commands. Waiting.cpp has the methods that block.
#include "runtime/scheduler/Scheduler.h"

#include "runtime/platform/DeviceClock.h"
#include "runtime/platform/Runtime.h"
#include "runtime/scheduler/Queue.h"
#include "runtime/support/Spin.h"
#include "runtime/trace/Tracer.h"

#include <algorithm>
#include <cstring>

namespace falx {

/// One thread's pass over the commands that it has claimed.
struct Scheduler::Walk {
  /// A command lies below the dependency that it waits for. The root is not held here.
  SmallVector<Ref<Command>, 4> Stack;
  /// The command whose outcome goes to a caller, if any.
  Command *Root = nullptr;
  bool RootIsWaiting = false;
  /// Whether the thread is about to block anyway, and so can do a helper's job.
  bool MayWait = false;
  EnqueueResult Result;
};

/// A blocking copy up to this size takes about as long as handing it to another thread.
static constexpr std::size_t QuickCopyBytes = 128 << 10;

/// The host task that this thread is running, and then the one whose captures it is destroying.
static constinit thread_local Command *RunningTask = nullptr;
static constinit thread_local Command *FinishingTask = nullptr;

static unsigned poolLimit() { return std::max(32U, std::thread::hardware_concurrency()); }

Scheduler::Scheduler(Runtime &Owner)
    : Owner(Owner), Trace(Owner.tracer()), KeepsFinished(Owner.options().KeepFinishedCommands),
      KeepsEdges(KeepsFinished || Trace), Tasks("falx-host-task", poolLimit()),
      Helpers("falx-helper", poolLimit()) {
  for (Device *Each : Owner.devices())
    StreamPools.push_back(std::make_unique<StreamPool>(*Each));
}

Scheduler::~Scheduler() = default;

void Scheduler::close() {
  drain();
  Tasks.stop();
  Helpers.stop();
  Retired.collectAll();
  for (const Ref<Command> &Each : History)
    Each->releaseDependencies();
  History.clear();
}

bool Scheduler::isRunningTask() { return RunningTask || FinishingTask; }

static bool claim(Command &Candidate) {
  CommandState Expected = CommandState::Ready;
  return Candidate.state() == Expected &&
         Candidate.State.compare_exchange_strong(Expected, CommandState::Claimed);
}

static Command *firstUnsettledDependency(Command &Claimed) {
  for (const auto &All = Claimed.dependencies(); Claimed.Cursor < All.size(); ++Claimed.Cursor)
    if (!All[Claimed.Cursor].On->isSettled())
      return All[Claimed.Cursor].On.get();
  return nullptr;
}

/// The first dependency whose result the command needs and cannot have.
static Command *failedDependency(const Command &Dependent) {
  for (const Dependency &Each : Dependent.dependencies())
    if (Each.Why == Reason::Result && Each.On->state() == CommandState::Failed)
      return Each.On.get();
  return nullptr;
}

static bool dependenciesAreKnownComplete(const Command &Dependent) {
  return std::ranges::all_of(Dependent.dependencies(),
                             [](const Dependency &Each) { return Each.On->isKnownComplete(); });
}

EnqueueResult Scheduler::enqueue(Command &Root, EnqueueMode Mode) {
  Ref<Command> Failed;
  if (Mode == EnqueueMode::Blocking && Root.tryHoldDependencies()) {
    for (const Dependency &Each : Root.dependencies()) {
      if (claim(*Each.On))
        drive(*Each.On, /*IsRoot=*/false, /*MayWait=*/true);
      awaitSettled(*Each.On);
    }
    Failed = failedDependency(Root);
    Root.releaseDependencies();
  }
  if (claim(Root))
    return enqueueClaimed(Root);
  if (Failed || Root.state() == CommandState::Failed)
    return {EnqueueResult::Failed, Failed ? Failed : &Root, {}};
  if (!Root.isSettled())
    return {EnqueueResult::Blocked, &Root, {}};
  return {};
}

EnqueueResult Scheduler::enqueueClaimed(Command &Root) {
  return drive(Root, /*IsRoot=*/true, /*MayWait=*/false);
}

EnqueueResult Scheduler::drive(Command &Claimed, bool IsRoot, bool MayWait) {
  Walk Current;
  Current.MayWait = MayWait;
  if (IsRoot) {
    Current.Root = &Claimed;
    Current.RootIsWaiting = true;
  } else {
    Current.Stack.push_back(&Claimed);
  }
  run(Current);
  return std::move(Current.Result);
}

void Scheduler::run(Walk &Current) {
  while (!Current.Stack.empty() || Current.RootIsWaiting) {
    const bool IsRoot = Current.Stack.empty();
    Command &Top = IsRoot ? *Current.Root : *Current.Stack.back();
    Command *const Blocker = firstUnsettledDependency(Top);
    if (Blocker && claim(*Blocker)) {
      Current.Stack.push_back(Blocker);
      continue;
    }
    // Once the command is parked, another thread may settle it and drop its dependencies.
    const Ref<Command> Named = Blocker;
    if (Blocker && !park(Top, *Blocker))
      continue;
    if (Blocker && Current.Root && !Current.Result.Culprit)
      Current.Result = {EnqueueResult::Blocked, Named, {}};

    Ref<Command> Held;
    if (IsRoot) {
      Current.RootIsWaiting = false;
    } else {
      Held = std::move(Current.Stack.back());
      Current.Stack.pop_back();
    }
    if (!Blocker) {
      if (IsRoot)
        Current.Result = {};
      start(Top, Current);
    }
    // From here on its failures are asynchronous, even if this same walk resumes it.
    if (IsRoot)
      Current.Root = nullptr;
  }
}

void Scheduler::listAsPending(Command &Claimed) {
  if (Claimed.Waits.Ticket != 0)
    return;
  Claimed.Waits.Ticket = ++LastTicket;
  ++Active;
  if (Queue *Source = Claimed.Source.get())
    Claimed.Waits.InQueue = Source->Pending.insert(Source->Pending.end(), &Claimed);
}

/// Returns false, and leaves the command claimed, if the blocker has settled meanwhile.
bool Scheduler::park(Command &Claimed, Command &Blocker) {
  // Another thread is in the middle of a launch, and parking would hand it ours as well.
  spinUntil([&] { return Blocker.state() != CommandState::Claimed; });
  ownBorrowedData(Claimed.Job);
  const std::lock_guard Lock(Mutex);
  Blocker.Watched = true;
  if (Blocker.isSettled())
    return false;
  listAsPending(Claimed);
  Claimed.State = CommandState::Blocked;
  Claimed.Waits.Blocker = &Blocker;
  Blocker.Waits.Parked.emplace_back(&Claimed);
  if (--Active <= 1)
    Changed.notify_all();
  return true;
}

/// Whether the command is one of the user's, whose failure its queue should hear of.
static bool isReportable(const Command &Subject) {
  return Subject.Source && Subject.Kind != CommandKind::Connect;
}

void Scheduler::start(Command &Claimed, Walk &Current) {
  if (Trace) [[unlikely]]
    Trace->addCommand(Claimed);
  if (Command *Failed = failedDependency(Claimed)) {
    Claimed.Failure = Failed->Failure;
    Claimed.Job = {};
    if (isReportable(Claimed))
      Claimed.Source->report(
          Status(Failed->Failure.code(), std::string("a ") + kindName(Claimed.Kind) +
                                             " did not run, because a command that it depends on "
                                             "failed: " +
                                             Failed->Failure.message()));
    if (&Claimed == Current.Root)
      Current.Result = {EnqueueResult::Failed, Failed, {}};
  } else if (Claimed.RunsOn == Runner::Stream &&
             !(isEmpty(Claimed.Job) && dependenciesAreKnownComplete(Claimed))) {
    Status Issued = issue(Claimed);
    if (!Issued.failed()) {
      Claimed.Job = {};
      Owned Attachment = std::move(Claimed.Attachment);
      settle(Claimed, CommandState::Enqueued, Current);
      if (Trace) [[unlikely]]
        Trace->follow(Claimed);
      if (Attachment.needsDestroying()) {
        Retirement::Users Alone;
        Alone.push_back(&Claimed);
        Retired.add(std::move(Alone), std::move(Attachment));
      }
      return;
    }
    fail(Claimed, std::move(Issued), Current);
  }
  // A command that will not run must still end after its dependencies: others rely on that order.
  if (isQuickOnHost(Claimed) || (Current.MayWait && Claimed.Kind == CommandKind::Transfer))
    runOnHost(Claimed, Current);
  else
    handOver(Claimed);
}

Status Scheduler::issue(Command &Claimed) {
  Device &Where = *Claimed.Where;
  if (Where.hasLostDriver())
    return Where.checkDriver();
  if (Claimed.Times)
    Where.clock().now(); // After a long stay in the graph, this renews the markers' time base.
  const bool UsesOwn = Claimed.Source && Claimed.RunsOn == Runner::Stream;
  StreamPool &Pool = streams(Where);
  const Result<Stream *> Lane =
      UsesOwn ? Claimed.Source->streamFor(Claimed)
              : Pool.lease(Priority::Normal, /*MayBeBusy=*/Claimed.RunsOn == Runner::Stream);
  if (Lane.failed())
    return Lane.status();
  Status Outcome = (*Lane)->issue(Claimed);
  if (!UsesOwn)
    Pool.giveBack(**Lane);
  return Outcome;
}

/// Whether runOnHost would neither wait for other commands nor take long.
bool Scheduler::isQuickOnHost(Command &Claimed) {
  if (isEmpty(Claimed.Job))
    return dependenciesAreKnownComplete(Claimed) &&
           (!Claimed.Place.Lane || Claimed.Place.Lane->hasPassed(Claimed.Place.Position));
  const std::size_t Bytes = pageableBytes(Claimed.Job);
  return Bytes != 0 && Bytes <= QuickCopyBytes &&
         std::ranges::all_of(Claimed.dependencies(),
                             [this](const Dependency &Each) { return poll(*Each.On); });
}

void Scheduler::handOver(Command &Claimed) {
  ownBorrowedData(Claimed.Job);
  {
    const std::lock_guard Lock(Mutex);
    listAsPending(Claimed);
    Claimed.State = CommandState::Blocked;
  }
  // A plain pointer keeps the job small enough for std::function to hold without allocating.
  Claimed.retain();
  ThreadPool &Pool = std::holds_alternative<TaskWork>(Claimed.Job) ? Tasks : Helpers;
  Pool.post([this, Handed = &Claimed] {
    const Ref<Command> Held = Ref<Command>::adopt(Handed);
    Walk Resumed;
    runOnHost(*Held, Resumed);
    run(Resumed);
  });
}

void Scheduler::runOnHost(Command &Claimed, Walk &Current) {
  Status Outcome = awaitDependencies(Claimed);
  // A failed issue may have left part of the work on a stream.
  if (Claimed.Place.Lane)
    (void)Claimed.Place.Lane->await(Claimed);
  if (Trace) [[unlikely]]
    Trace->beginOnHost(Claimed);
  const bool IsTimed = Claimed.Times && !Claimed.Where->hasLostDriver();
  if (IsTimed)
    Claimed.Times->Start = Claimed.Where->clock().now();
  if (!Outcome.failed() && !isEmpty(Claimed.Job))
    Outcome = runAndAwait(Claimed);
  if (IsTimed)
    Claimed.Times->End = Claimed.Where->clock().now();
  if (Outcome.failed() && !Claimed.Failure.failed())
    fail(Claimed, std::move(Outcome), Current);
  finish(Claimed, Current);
}

Status Scheduler::runAndAwait(Command &Claimed) {
  if (const auto *Task = std::get_if<TaskWork>(&Claimed.Job)) {
    for (const TaskWork::Binding &Each : Task->Bindings)
      Each.Slot->store(Each.Data, std::memory_order_relaxed);
    afterWait();
    Claimed.HasStarted.store(true, std::memory_order_relaxed);
    RunningTask = &Claimed;
    // What a task throws is the user's own affair, and does not stop its dependents.
    if (falx_error *Thrown = Task->Run(Claimed.Attachment.state()))
      Claimed.Source->report(Ref<falx_error>::adopt(Thrown));
    RunningTask = nullptr;
    return Status::ok();
  }
  if (!Claimed.Where) {
    // A transfer out of a copy that the exit hook saved.
    for (const Copy &Part : std::get<CopyWork>(Claimed.Job).Parts)
      std::memcpy(Part.To.Address, Part.From.Address, Part.RowBytes);
    return Status::ok();
  }
  const Status Issued = issue(Claimed);
  const Status Awaited = Claimed.Place.Lane ? Claimed.Place.Lane->await(Claimed) : Status::ok();
  return Issued.failed() ? Issued : Awaited;
}

void Scheduler::fail(Command &Claimed, Status Failure, Walk &Current) {
  Claimed.Job = {};
  if (&Claimed == Current.Root) {
    Current.Result = {EnqueueResult::Failed, &Claimed, std::move(Failure)};
    return;
  }
  if (isReportable(Claimed))
    Claimed.Source->report(Failure);
  Claimed.Failure = std::move(Failure);
}

void Scheduler::finish(Command &Claimed, Walk &Current) {
  if (Trace) [[unlikely]]
    Trace->endOnHost(Claimed);
  Claimed.Job = {};
  Command *const Outer = std::exchange(FinishingTask, &Claimed);
  Claimed.Attachment = {};
  if (std::exchange(FinishingTask, Outer))
    settle(Claimed, Claimed.Failure.failed() ? CommandState::Failed : CommandState::Finished,
           Current);
}

/// A task may have captured the last copy of a buffer, whose destructor waits for that very task.
void Scheduler::settleFinishing() {
  if (Command *Task = std::exchange(FinishingTask, nullptr)) {
    Walk Resumed;
    settle(*Task, Task->Failure.failed() ? CommandState::Failed : CommandState::Finished, Resumed);
    run(Resumed);
  }
}

void Scheduler::settle(Command &Claimed, CommandState Final, Walk &Current) {
  Waiting &Waits = Claimed.Waits;
  const bool IsPending = Waits.Ticket != 0;
  // This pairs with park and awaitSettled, which set Watched and then read the state.
  if (!IsPending)
    Claimed.State = Final;
  if (IsPending || Claimed.Watched) {
    const std::lock_guard Lock(Mutex);
    if (IsPending) {
      Claimed.State = Final;
      --Active;
      if (Claimed.Source)
        Claimed.Source->Pending.erase(Waits.InQueue);
    }
    Active += Waits.Parked.size();
    // In reverse, so that they leave the stack in the order of their submission.
    for (; !Waits.Parked.empty(); Waits.Parked.pop_back()) {
      Waits.Parked.back()->Waits.Blocker = nullptr;
      Current.Stack.push_back(std::move(Waits.Parked.back()));
    }
    Changed.notify_all();
  }
  Claimed.releaseDependencies();
}

Status Scheduler::acquire(Command &HostAccess) {
  const TraceScope Waiting(Trace, "wait", "wait for a buffer");
  const EnqueueResult Visited = enqueue(HostAccess, EnqueueMode::Blocking);
  Status Outcome = awaitDependencies(HostAccess);
  if (Visited.Outcome == EnqueueResult::Failed)
    Outcome = Visited.Culprit->Failure;
  afterWait();
  if (Trace) [[unlikely]]
    Trace->addCommand(HostAccess);
  if (Outcome.failed()) {
    HostAccess.Failure = Outcome;
    release(HostAccess);
  }
  return Outcome;
}

void Scheduler::release(Command &HostAccess) {
  Walk Resumed;
  finish(HostAccess, Resumed);
  run(Resumed);
}

} // namespace falx
