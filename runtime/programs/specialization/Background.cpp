#include "runtime/programs/specialization/Background.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <utility>

namespace falx {

static std::size_t mostThreads() {
  cpu_set_t Allowed{};
  sched_getaffinity(0, sizeof Allowed, &Allowed);
  return std::clamp(CPU_COUNT(&Allowed) / 4, 1, 4);
}

Background::~Background() {
  stop();
  for (std::thread &Each : Threads)
    Each.join();
}

void Background::post(std::function<void()> Job, std::chrono::milliseconds Delay) try {
  const std::lock_guard Lock(Mutex);
  if (Stopped)
    return;
  ByDueTime.emplace(std::chrono::steady_clock::now() + Delay, std::move(Job));
  Changed.notify_all();
  if (++Unfinished > Threads.size() && Threads.size() < mostThreads())
    Threads.emplace_back([this] { serve(); });
} catch (const std::system_error &) {
}

void Background::awaitIdle(std::chrono::milliseconds Longest) {
  std::unique_lock Lock(Mutex);
  Changed.wait_for(Lock, Longest, [&] { return Stopped || Unfinished == 0; });
}

void Background::runUnlessStopped(const std::function<void()> &Step) {
  const std::lock_guard Lock(StepMutex);
  if (!Stopped)
    Step();
}

bool Background::stop() {
  // The child of a fork has none of the threads, and may have inherited the locks as held.
  if (getpid() != Owner)
    return false;
  const std::lock_guard StepLock(StepMutex), Lock(Mutex);
  Changed.notify_all();
  return !std::exchange(Stopped, true);
}

void Background::serve() {
  constexpr int Niceness = 10;
  pthread_setname_np(pthread_self(), "falx-background");
  // On Linux this is the thread's own, and the processes that it starts inherit it.
  setpriority(PRIO_PROCESS, 0, std::max(getpriority(PRIO_PROCESS, 0), Niceness));

  for (std::unique_lock Lock(Mutex); !Stopped;) {
    if (ByDueTime.empty()) {
      Changed.wait(Lock);
    } else if (const auto Due = ByDueTime.begin()->first; Due > std::chrono::steady_clock::now()) {
      Changed.wait_until(Lock, Due);
    } else {
      const auto Next = ByDueTime.extract(ByDueTime.begin());
      Lock.unlock();
      try {
        Next.mapped()();
      } catch (const std::bad_alloc &) {
        // The program needs nothing that a job makes.
      }
      Lock.lock();
      --Unfinished;
      Changed.notify_all();
    }
  }
}

} // namespace falx
