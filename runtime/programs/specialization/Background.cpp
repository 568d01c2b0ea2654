#include "runtime/programs/specialization/Background.h"

#include <pthread.h>
#include <sys/resource.h>

namespace falx {

Background::~Background() {
  stop();
  if (Thread.joinable())
    Thread.join();
}

void Background::post(std::function<void()> Job) try {
  const std::lock_guard Lock(Mutex);
  if (Stopped)
    return;
  Jobs.push_back({std::chrono::steady_clock::now() + Delay, std::move(Job)});
  Changed.notify_one();
  if (!Thread.joinable())
    Thread = std::thread([this] { serve(); });
} catch (const std::system_error &) {
}

void Background::runUnlessStopped(const std::function<void()> &Step) {
  const std::lock_guard Lock(StepMutex);
  if (!Stopped)
    Step();
}

void Background::stop() {
  // The child of a fork has no such thread, and may have inherited the locks as held.
  if (getpid() != Owner)
    return;
  const std::lock_guard StepLock(StepMutex), Lock(Mutex);
  Stopped = true;
  Changed.notify_one();
}

void Background::serve() {
  constexpr int Niceness = 10;
  pthread_setname_np(pthread_self(), "falx-background");
  // On Linux this is the thread's own, and the processes that it starts inherit it.
  setpriority(PRIO_PROCESS, 0, std::max(getpriority(PRIO_PROCESS, 0), Niceness));

  for (std::unique_lock Lock(Mutex);; Lock.lock()) {
    Changed.wait(Lock, [&] { return Stopped || !Jobs.empty(); });
    if (Stopped || Changed.wait_until(Lock, Jobs.front().Due, [&] { return Stopped; }))
      return;
    const std::function<void()> Job = std::move(Jobs.front().Job);
    Jobs.pop_front();
    Lock.unlock();
    try {
      Job();
    } catch (const std::bad_alloc &) {
      // The program needs nothing that a job makes.
    }
  }
}

} // namespace falx
