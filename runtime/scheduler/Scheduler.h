// Takes commands from the graph to streams and threads. docs/internals/scheduler.md has the
// invariants.
#pragma once

#include "runtime/scheduler/Retirement.h"
#include "runtime/scheduler/StreamPool.h"
#include "runtime/support/ThreadPool.h"

namespace falx {

class Runtime;
class Tracer;

enum class EnqueueMode { NonBlocking, Blocking };

struct EnqueueResult {
  enum Kind { Enqueued, Blocked, Failed } Outcome = Enqueued;
  /// The command that blocks or failed: a dependency, or the command itself.
  Ref<Command> Culprit;
  /// If a driver refused the command's own work, the caller must pass this on. The command then
  /// only orders, and its dependents run.
  Status Refusal;
};

/// Unless a comment says otherwise, the caller of a method holds no lock.
class Scheduler {
public:
  explicit Scheduler(Runtime &Owner);
  ~Scheduler();
  /// Finishes all work and stops the threads, ahead of the destructor.
  void close();

  /// Enqueues the command's ready dependencies, in order, and then the command. Without blocking
  /// it parks on the first dependency that is blocked, and whoever settles that one carries on.
  EnqueueResult enqueue(Command &Root, EnqueueMode Mode);
  /// A non-blocking enqueue of a command that was claimed before it was published.
  EnqueueResult enqueueClaimed(Command &Root);

  /// Blocks until the dependencies of a host accessor's command are complete. On failure the
  /// command is settled, and must not be released.
  Status acquire(Command &HostAccess);
  void release(Command &HostAccess);

  /// Copies on a stream with no other work, outside the graph, and blocks until that is done.
  Status copyNow(Device &Where, std::uint64_t ContextSerial, const Copy &Bytes);

  /// Blocks until the command is complete. Fails only if waiting does.
  Status await(Command &Awaited);
  /// As await, but a failure becomes an asynchronous error.
  void awaitQuietly(Command &Awaited);
  /// Whether the command is complete. A failure becomes an asynchronous error.
  bool poll(Command &Polled);
  /// Blocks until what the queue has in Pending now is settled.
  void awaitPending(Queue &Source);
  std::vector<Ref<Command>> pendingCommands(Queue &Source);
  /// Housekeeping for the end of a wait that the user asked for.
  void afterWait();
  /// Blocks until every command is complete that no host accessor holds back.
  void drain();

  Runtime &runtime() const { return Owner; }
  StreamPool &streams(const Device &Where) { return *StreamPools[Where.ordinal()]; }
  Retirement &retirement() { return Retired; }

  /// Null unless the program is traced.
  Tracer *tracer() const { return Trace; }
  /// Whether a command gets edges even to those that are complete, for someone to look at.
  bool keepsEdges() const { return KeepsEdges; }

private:
  friend class GraphEdit;
  friend class GraphView;
  struct Walk;

  EnqueueResult drive(Command &Claimed, bool IsRoot, bool MayWait);
  void run(Walk &Current);
  bool park(Command &Claimed, Command &Blocker);
  void start(Command &Claimed, Walk &Current);
  Status issue(Command &Claimed);
  bool isQuickOnHost(Command &Claimed);
  void handOver(Command &Claimed);
  void runOnHost(Command &Claimed, Walk &Current);
  Status runAndAwait(Command &Claimed);
  void fail(Command &Claimed, Status Failure, Walk &Current);
  void finish(Command &Claimed, Walk &Current);
  void settle(Command &Claimed, CommandState Final, Walk &Current);
  void settleFinishing();
  static bool isRunningTask();

  Status awaitDependencies(Command &Dependent);
  void awaitSettled(Command &Awaited);
  void reportLate(Command &Subject, const Status &Failure);
  /// Needs the lock.
  void listAsPending(Command &Claimed);

  Runtime &Owner;
  Tracer *const Trace;
  const bool KeepsFinished, KeepsEdges;
  std::vector<std::unique_ptr<StreamPool>> StreamPools;
  Retirement Retired{*this};

  /// Guards each command's Waiting, each queue's Pending, each buffer's storage, and what follows.
  std::mutex Mutex;
  std::condition_variable Changed;
  std::uint64_t LastTicket = 0;
  /// How many pending commands are not parked.
  std::size_t Active = 0;
  /// If finished commands are kept: every command so far, each holding its dependencies.
  std::vector<Ref<Command>> History;

  /// User code has a pool of its own, so that it cannot starve the copies that it waits for.
  ThreadPool Tasks, Helpers;
};

} // namespace falx
