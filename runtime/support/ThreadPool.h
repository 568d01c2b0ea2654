// Threads for jobs that may block.
#pragma once

#include "runtime/support/Status.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace falx {

/// Starts a thread whenever a job finds none idle, so jobs run side by side, up to a limit.
///
/// Jobs may wait for one another, so the limit must never be what keeps the awaited job from
/// starting. A job that waits through `sleep` does not count against it. For those that wait in
/// ways that the pool cannot see, the limit doubles whenever no job has started for a while.
class ThreadPool {
public:
  enum class Turn { Last, First };

  /// `Name` is what a debugger shows for the threads. `Patience` is the while mentioned above.
  ThreadPool(const char *Name, unsigned Limit,
             std::chrono::milliseconds Patience = std::chrono::seconds(1))
      : Name(Name), Limit(Limit), Patience(Patience), Allowance(Limit) {}
  ~ThreadPool() { stop(); }

  /// Fails, and drops the job, if no thread is awake to run it and the system refuses another.
  Status post(std::function<void()> Job, Turn Place = Turn::Last);
  /// Calls `Sleep`, which blocks until `IsDone`. If this is a pool's thread, another takes its
  /// place meanwhile. If no other can be had, this one first runs queued jobs until `IsDone`.
  static void sleep(const std::function<bool()> &IsDone, const std::function<void()> &Sleep);

  /// Runs the remaining jobs and joins the threads.
  void stop();
  /// Blocks until no job is queued or running, but no longer than the pool's patience.
  void awaitIdle();
  /// For the child of a fork, which has none of the threads: starts again with none.
  void forgetThreads();
  /// The core on which a job last started.
  int lastCore() const { return ServerCore.load(std::memory_order_relaxed); }

private:
  using Lock = std::unique_lock<std::mutex>;

  void serve();
  // These need the lock.
  bool mayStartJob() const { return !Jobs.empty() && Running < Allowance; }
  Status addThreads();
  void spinForJob(Lock &Held);
  bool awaitJob(Lock &Held);
  void runFirstJob(Lock &Held);

  const char *const Name;
  const unsigned Limit;
  const std::chrono::milliseconds Patience;
  /// Jobs.size(), for the thread that spins.
  std::atomic<std::size_t> Backlog{0};
  std::atomic<int> ServerCore{-1};

  std::mutex Mutex;
  std::condition_variable Posted, BecameIdle;
  std::deque<std::function<void()>> Jobs;
  std::vector<std::thread> Threads;
  /// Each thread is idle, running a job, or in `sleep`.
  std::size_t Idle = 0, Running = 0;
  /// How many jobs may run at once: the limit, unless that has been doubled.
  std::size_t Allowance;
  std::uint64_t JobsStarted = 0;
  int PosterCore = -1;
  bool HasSpinner = false;
  bool Stopping = false;
};

} // namespace falx
