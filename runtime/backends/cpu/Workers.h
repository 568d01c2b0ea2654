// The pool's threads: starting them, putting them to sleep and waking them.
#pragma once

#include "runtime/backends/cpu/CpuStream.h"

#include <functional>
#include <memory>
#include <pthread.h>
#include <sched.h>

namespace falx::cpu {

/// The cores that the calling thread may run on.
struct Affinity {
  Affinity() { ::sched_getaffinity(0, sizeof Mask, Mask); }
  unsigned count() const { return CPU_COUNT_S(sizeof Mask, Mask); }
  cpu_set_t Mask[8] = {};
};

/// A worker is asleep, searching for work, or busy. One that was never started counts as asleep.
///
/// Worker 0 is the deputy. The pool has a worker for each core, but the program's own thread needs
/// a core too, and runs work itself while it waits. The deputy stands in for that thread when it is
/// not waiting. So the deputy is woken last, and never counts as searching.
class Workers {
public:
  /// `Main` runs on each thread, with its index, and returns once `sleep` returns false.
  Workers(unsigned Count, const Affinity &Cores, std::function<void(unsigned)> Main);
  ~Workers();

  /// Wakes a worker other than the deputy, which then counts as searching. False if none slept.
  bool wakeOne();
  void wakeDeputy();
  bool isDeputyAsleep() const { return All[0].IsAwake.load() == 0; }
  /// Besides the deputy.
  unsigned awake() const { return Count - 1 - Asleep.load(); }

  /// Stops searching and sleeps, unless `HasWork` holds once wakers can see that.
  bool sleep(unsigned Index, const std::function<bool()> &HasWork);

  /// Whoever makes work ready wakes a worker only if this is zero. So a worker that stops
  /// searching must look for ready work afterwards.
  alignas(CacheLine) std::atomic<unsigned> Searching = 0;

private:
  struct alignas(CacheLine) Worker {
    std::atomic<std::uint32_t> IsAwake = 0;
    bool IsStarted = false;
    pthread_t Thread{};
    Workers *Owner = nullptr;
  };
  /// Whether this call ended the worker's sleep.
  bool claim(unsigned Index);
  bool wake(unsigned Index);
  bool start(Worker &Chosen);

  alignas(CacheLine) const unsigned Count;
  std::atomic<unsigned> Asleep;
  std::atomic<bool> IsStopping = false;
  const std::unique_ptr<Worker[]> All;
  const std::function<void(unsigned)> Main;
  std::mutex StartLock;
  const Affinity Cores;
};

} // namespace falx::cpu
