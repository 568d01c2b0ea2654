#include "runtime/support/ThreadPool.h"

#include "runtime/support/Spin.h"

#include <pthread.h>

namespace falx {

void ThreadPool::post(std::function<void()> Job) {
  std::unique_lock Lock(Mutex);
  Jobs.push_back(std::move(Job));
  PosterCore = sched_getcpu();
  const std::size_t Queued = Jobs.size();
  if (Busy + Queued > Threads.size() && Threads.size() < Limit)
    Threads.emplace_back([this] { serve(); });
  const bool SpinnerTakesIt = HasSpinner && Queued == 1;
  Backlog.store(Queued, std::memory_order_relaxed);
  Lock.unlock();
  if (!SpinnerTakesIt)
    Posted.notify_one();
}

void ThreadPool::stop() {
  std::unique_lock Lock(Mutex);
  Stopping = true;
  Posted.notify_all();
  while (!Threads.empty()) {
    std::thread Last = std::move(Threads.back());
    Threads.pop_back();
    Lock.unlock();
    Last.join();
    Lock.lock();
  }
}

void ThreadPool::serve() {
  pthread_setname_np(pthread_self(), Name);
  std::unique_lock Lock(Mutex);
  for (awaitJob(Lock); !Jobs.empty(); awaitJob(Lock)) {
    std::function<void()> Job = std::move(Jobs.front());
    Jobs.pop_front();
    Backlog.store(Jobs.size(), std::memory_order_relaxed);
    ServerCore.store(sched_getcpu(), std::memory_order_relaxed);
    ++Busy;
    Lock.unlock();
    Job();
    Job = nullptr;
    Lock.lock();
    --Busy;
  }
}

void ThreadPool::awaitJob(std::unique_lock<std::mutex> &Lock) {
  if (Jobs.empty() && !HasSpinner) {
    HasSpinner = true;
    const int Peer = PosterCore;
    Lock.unlock();
    spinUntil([this] { return Backlog.load(std::memory_order_relaxed) != 0; }, Peer);
    // The poster may still hold the lock, and sleeping on it would waste the spin.
    if (!spinUntil([&Lock] { return Lock.try_lock(); }, Peer))
      Lock.lock();
    HasSpinner = false;
  }
  Posted.wait(Lock, [this] { return !Jobs.empty() || Stopping; });
}

} // namespace falx
