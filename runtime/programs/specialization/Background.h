// One thread of low priority, for jobs that nobody waits for.
#pragma once

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace falx {

/// The first job starts the thread. Any thread may call any method.
class Background {
public:
  /// Each job starts no sooner than `Delay` after it was posted.
  explicit Background(std::chrono::milliseconds Delay) : Delay(Delay) {}
  /// Stops, and waits for the job that is running.
  ~Background();

  /// If no thread can be started, the job never runs.
  void post(std::function<void()> Job);

  /// For a job: runs `Step` unless `stop` has been called. `stop` waits for it.
  void runUnlessStopped(const std::function<void()> &Step);

  /// Starts no more jobs. The one that is running goes on, so that exit need not wait for it.
  void stop();

private:
  struct Posted {
    std::chrono::steady_clock::time_point Due;
    std::function<void()> Job;
  };
  void serve();

  const std::chrono::milliseconds Delay;
  const pid_t Owner = getpid();
  /// Taken before Mutex. Stopped changes only under both.
  std::mutex StepMutex;
  std::mutex Mutex;
  std::condition_variable Changed;
  std::deque<Posted> Jobs;
  std::thread Thread;
  bool Stopped = false;
};

} // namespace falx
