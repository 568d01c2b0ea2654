#include "runtime/support/ThreadPool.h"

#include "runtime/support/Spin.h"

#include <algorithm>
#include <tuple>

#include <pthread.h>

namespace falx {

/// The pool that this thread belongs to, if any.
static constinit thread_local ThreadPool *OwnPool = nullptr;

Status ThreadPool::post(std::function<void()> Job, Turn Place) {
  Lock Held(Mutex);
  const bool IsFirst = Place == Turn::First;
  IsFirst ? Jobs.push_front(std::move(Job)) : Jobs.push_back(std::move(Job));
  if (Status Added = Idle < Jobs.size() ? addThreads() : Status::ok();
      Added.failed() && Idle + Running == 0) {
    IsFirst ? Jobs.pop_front() : Jobs.pop_back();
    return Added;
  }
  PosterCore = sched_getcpu();
  const bool SpinnerTakesIt = HasSpinner && Jobs.size() == 1;
  Backlog.store(Jobs.size(), std::memory_order_relaxed);
  Held.unlock();
  if (!SpinnerTakesIt)
    Posted.notify_one();
  return Status::ok();
}

/// Sees to it that there is an idle thread for each job that may start, and, if some may not, one
/// more to notice when the running jobs are stuck.
Status ThreadPool::addThreads() {
  const std::size_t Room = Allowance - std::min(Allowance, Running);
  try {
    for (; Idle < std::min(Jobs.size(), Room + 1); ++Idle)
      Threads.emplace_back([this] { serve(); });
  } catch (const std::exception &Error) {
    return {FALX_ERRC_RUNTIME, std::string("the system will not start a thread (") + Error.what() +
                                   "). Raise the limits on threads and memory: see ulimit -u and "
                                   "ulimit -v."};
  }
  return Status::ok();
}

void ThreadPool::sleep(const std::function<bool()> &IsDone, const std::function<void()> &Sleep) {
  if (!OwnPool)
    return Sleep();
  ThreadPool &Pool = *OwnPool;
  Lock Held(Pool.Mutex);
  --Pool.Running;
  while (Pool.addThreads().failed() && Pool.Idle + Pool.Running == 0 && !IsDone())
    Pool.runFirstJob(Held);
  Held.unlock();
  Pool.Posted.notify_one();
  Sleep();
  Held.lock();
  ++Pool.Running;
}

void ThreadPool::stop() {
  Lock Held(Mutex);
  Stopping = true;
  Posted.notify_all();
  while (!Threads.empty()) {
    std::thread Last = std::move(Threads.back());
    Threads.pop_back();
    Held.unlock();
    Last.join();
    Held.lock();
  }
}

void ThreadPool::awaitIdle() {
  Lock Held(Mutex);
  BecameIdle.wait_for(Held, Patience, [this] { return Jobs.empty() && Running == 0; });
}

void ThreadPool::forgetThreads() {
  // The threads that are gone may hold the lock and wait on the condition, so neither can be
  // destroyed. The few bytes that the old members own are lost.
  const auto [OldName, OldLimit, OldPatience] = std::tuple(Name, Limit, Patience);
  std::construct_at(this, OldName, OldLimit, OldPatience);
}

void ThreadPool::serve() {
  pthread_setname_np(pthread_self(), Name);
  OwnPool = this;
  Lock Held(Mutex);
  while (awaitJob(Held)) {
    --Idle;
    runFirstJob(Held);
    ++Idle;
  }
  --Idle;
}

void ThreadPool::runFirstJob(Lock &Held) {
  std::function<void()> Job = std::move(Jobs.front());
  Jobs.pop_front();
  Backlog.store(Jobs.size(), std::memory_order_relaxed);
  ServerCore.store(sched_getcpu(), std::memory_order_relaxed);
  ++Running;
  ++JobsStarted;
  if (Stopping)
    Posted.notify_all();
  // This thread may have been the one that watched over the rest.
  if (!Jobs.empty()) {
    (void)addThreads();
    Posted.notify_one();
  }
  Held.unlock();
  Job();
  Job = nullptr;
  Held.lock();
  if (--Running == 0 && Jobs.empty()) {
    Allowance = Limit;
    BecameIdle.notify_all();
  }
}

/// One idle thread stays awake for a moment, since waking it would cost a short job more than the
/// job itself takes.
void ThreadPool::spinForJob(Lock &Held) {
  HasSpinner = true;
  const int Peer = PosterCore;
  Held.unlock();
  spinUntil([this] { return Backlog.load(std::memory_order_relaxed) != 0; }, Peer);
  // The poster may still hold the lock, and sleeping on it would waste the spin.
  if (!spinUntil([&Held] { return Held.try_lock(); }, Peer))
    Held.lock();
  HasSpinner = false;
}

/// Returns false if the pool is stopping and has no job left.
bool ThreadPool::awaitJob(Lock &Held) {
  if (Jobs.empty() && !HasSpinner)
    spinForJob(Held);
  while (!mayStartJob()) {
    if (Jobs.empty()) {
      if (Stopping)
        return false;
      Posted.wait(Held);
      continue;
    }
    const std::uint64_t StartedBefore = JobsStarted;
    if (!Posted.wait_for(Held, Patience, [this] { return Jobs.empty() || mayStartJob(); }) &&
        JobsStarted == StartedBefore)
      Allowance = 2 * Running;
  }
  return true;
}

} // namespace falx
