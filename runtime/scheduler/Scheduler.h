// Takes commands from the graph to streams and threads. docs/internals/scheduler.md explains how.
//
// Enqueue.cpp walks a command's dependencies and issues it, RunOnHost.cpp has what a thread does
// itself, Waiting.cpp has the methods that block, and Scheduler.cpp the scheduler's own life.
#pragma once

#include "runtime/scheduler/AsyncErrors.h"
#include "runtime/scheduler/CommandTracer.h"
#include "runtime/scheduler/Retirement.h"
#include "runtime/scheduler/StreamPool.h"
#include "runtime/support/ThreadPool.h"

namespace falx {

struct SchedulerOptions {
  /// SYCL_DISABLE_EXECUTION_GRAPH_CLEANUP=1
  bool KeepFinishedCommands = false;
  /// How long a thread waits on its own host accessor before it is told so.
  std::chrono::milliseconds SelfWaitPatience{2000};
};

/// Unless a comment says otherwise, the caller of a method holds no lock.
class Scheduler {
public:
  /// `Devices` are in the order of their ordinals. `Trace` may be null.
  Scheduler(std::span<Device *const> Devices, KernelLogs &Logs, Tracer *Trace,
            const WarningHandler &Warn, const SchedulerOptions &Options);

  /// Enqueues the ready dependencies of a command that the caller has claimed, in order, and then
  /// the command. It never waits: at the first dependency that is blocked it parks the command, and
  /// whoever settles that dependency carries on.
  ///
  /// Fails if the command's own work is refused there and then. The caller must pass that on. The
  /// command still orders its dependents, which run.
  Status enqueue(Command &Claimed);

  /// Enqueues the dependencies of a host accessor's command, and blocks until they are complete. On
  /// failure the command is settled, and must not be released.
  Status acquire(Command &HostAccess);
  void release(Command &HostAccess);

  /// Does a copy or a fill on a stream with no other work, outside the graph, and blocks until
  /// then.
  Status runNow(Device &Dev, std::uint64_t ContextSerial, Work Job);
  Status copyNow(Device &Dev, std::uint64_t ContextSerial, const Copy &Bytes);

  /// Blocks until the command is complete. Fails only if waiting does.
  Status await(Command &Awaited);
  /// As await, but a failure becomes an asynchronous error.
  void awaitQuietly(Command &Awaited);
  /// Whether the command is complete. A failure becomes an asynchronous error.
  bool poll(Command &Polled);
  /// Blocks until the commands of the queue that are pending now are settled.
  void awaitPending(const Queue &Q);
  /// Housekeeping for the end of a wait that the user asked for.
  void afterWait();
  /// Blocks until every command is complete that can complete with no help from the caller.
  void drain();
  /// Drains, stops the threads and lets go of all commands, ahead of the destructor.
  void close();

  /// See PendingCommands.
  std::vector<Ref<Command>> pendingCommands(const Queue &Q);
  Ref<Command> anyPending(TicketRange Range);
  Ticket lastTicket() const { return Pending.lastTicket(); }

  /// Gives drivers what awaits freeing, where that keeps the caller waiting for no work.
  void runDeferredFrees();

  /// Lets the threads finish tidying up after the commands that are complete.
  void prepareFork();
  /// In the child: carries on if no work was in flight and no GPU in use, and says whether it can.
  bool resumeAfterFork();

  StreamPool &streams(const Device &Dev) { return *StreamPools[Dev.ordinal()]; }
  Retirement &retirement() { return Retired; }
  AsyncErrors &errors() { return Errors; }
  void warn(const std::string &Message) const { Warn(Message); }

  /// Null unless the program is traced.
  Tracer *tracer() const { return Trace; }
  /// Whether a command gets edges even to those that are complete, for someone to look at.
  bool keepsEdges() const { return KeepsEdges; }
  /// If finished commands are kept: every command so far, each holding its dependencies.
  const std::vector<Ref<Command>> &history(const SchedulerLock &) const { return History; }

private:
  friend class SchedulerLock;

  /// One thread's pass over the commands that it has claimed, or taken over from their blocker.
  struct Walk {
    /// A command lies below the dependency that it waits for.
    SmallVector<Ref<Command>, 4> Stack = {};
    /// The command whose submitter is making this walk, until it is started or parked. A failure of
    /// its work goes to `Refusal`, and not to its queue. It is not on the stack.
    Command *Root = nullptr;
    Status Refusal = {};
    /// Whether the thread is about to block anyway, and so can do a helper's job.
    bool MayWait = false;
  };

  void runDeferredFrees(StreamPool &Streams);

  // Enqueue.cpp
  static Command *failedDependency(const Command &Dependent);
  void run(Walk &Current);
  bool park(Command &Claimed, Command &Blocker);
  void block(Command &Claimed, const SchedulerLock &Lock);
  void start(Command &Claimed, Walk &Current);
  void inheritFailure(Command &Claimed, const Command &Failed);
  Status issue(Command &Claimed);
  void settleOnStream(Command &Claimed, Walk &Current);
  void fail(Command &Claimed, Status Failure, Walk &Current);
  void settle(Command &Claimed, CommandState Final, Walk &Current);
  void wakeDependents(Command &Claimed, CommandState Final, Walk &Current);

  // RunOnHost.cpp
  static bool isRunningTask();
  void startOnHost(Command &Claimed, Walk &Current);
  bool isQuickOnHost(Command &Claimed);
  Status handOver(Command &Claimed);
  void runOnHost(Command &Claimed, Walk &Current);
  void runTask(Command &Claimed, const TaskWork &Task);
  Status runAndAwait(Command &Claimed);
  void finish(Command &Claimed, Walk &Current);
  void settleFinishingTask();

  // Waiting.cpp
  Status awaitDependencies(Command &Dependent);
  void awaitSettled(Command &Awaited);
  void sleepUntilSettled(Command &Awaited);
  void reportLate(Command &Subject, const Status &Failure);

  const SchedulerOptions Options;
  const WarningHandler &Warn;
  Tracer *const Trace;
  const bool KeepsEdges;
  AsyncErrors Errors{Warn};
  std::vector<std::unique_ptr<StreamPool>> StreamPools;
  /// Null unless the program is traced.
  const std::unique_ptr<CommandTracer> CommandTrace;
  Retirement Retired{*this};

  /// Held through SchedulerLock. It guards each command's Parking, each buffer's leaves and valid
  /// ranges, and what follows.
  std::mutex Mutex;
  /// Told when a watched or pending command settles, and when `drain` may be able to end.
  std::condition_variable Changed;
  PendingCommands Pending;
  /// How many pending commands are not parked, and so have a thread or are queued for one.
  std::size_t Active = 0;
  /// For each host task that is asleep in a wait, the command that it waits for.
  std::vector<const Command *> AwaitedByTasks;
  std::vector<Ref<Command>> History;

  /// User code has a pool of its own, so that it cannot starve the copies that it waits for.
  ThreadPool Tasks, Helpers;
};

} // namespace falx
