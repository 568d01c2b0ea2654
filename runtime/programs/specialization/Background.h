// A few threads of low priority, for jobs that no launch waits for.
#pragma once

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace falx {

/// Jobs start threads as they need them, up to a quarter of the cores that the process may use. Any
/// thread may call any method.
class Background {
public:
  /// Stops, and waits for the jobs that are running.
  ~Background();

  /// The job starts no sooner than `Delay` from now. If no thread can be started, it never runs.
  void post(std::function<void()> Job, std::chrono::milliseconds Delay = {});

  /// Waits until no job is left, or for `Longest`.
  void awaitIdle(std::chrono::milliseconds Longest);

  /// For a job: runs `Step` unless `stop` has been called. `stop` waits for it.
  void runUnlessStopped(const std::function<void()> &Step);

  /// Starts no more jobs. Those that are running go on, so that exit need not wait for them.
  /// Returns whether this call was the one that stopped it.
  bool stop();

private:
  void serve();

  const pid_t Owner = getpid();
  /// Taken before Mutex. Stopped changes only under both.
  std::mutex StepMutex;
  std::mutex Mutex;
  std::condition_variable Changed;
  std::multimap<std::chrono::steady_clock::time_point, std::function<void()>> ByDueTime;
  std::vector<std::thread> Threads;
  /// Jobs that are waiting or running.
  std::size_t Unfinished = 0;
  bool Stopped = false;
};

} // namespace falx
