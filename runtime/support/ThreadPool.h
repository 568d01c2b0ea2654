// Threads for jobs that may block.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace falx {

/// Starts a thread whenever a job finds none idle, up to a limit, so jobs run side by side.
class ThreadPool {
public:
  /// `Name` is what a debugger shows for the threads.
  ThreadPool(const char *Name, unsigned Limit) : Name(Name), Limit(Limit) {}
  ~ThreadPool() { stop(); }

  void post(std::function<void()> Job);
  /// Runs the remaining jobs and joins the threads.
  void stop();
  /// The core on which a job last started.
  int lastCore() const { return ServerCore.load(std::memory_order_relaxed); }

private:
  void serve();
  void awaitJob(std::unique_lock<std::mutex> &Lock);

  const char *const Name;
  const unsigned Limit;
  /// Jobs.size(), for the thread that spins.
  std::atomic<std::size_t> Backlog{0};
  std::atomic<int> ServerCore{-1};

  std::mutex Mutex;
  std::condition_variable Posted;
  std::deque<std::function<void()>> Jobs;
  std::vector<std::thread> Threads;
  std::size_t Busy = 0;
  int PosterCore = -1;
  bool HasSpinner = false;
  bool Stopping = false;
};

} // namespace falx
