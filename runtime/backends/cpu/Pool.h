// Decides which thread runs which stream. docs/internals/cpu-pool.md explains the protocol.
#pragma once

#include "runtime/backends/cpu/Job.h"
#include "runtime/backends/cpu/Workers.h"

namespace falx::cpu {

/// Streams must outlive the pool, and be idle when it is destroyed.
class Pool {
public:
  Pool(unsigned ThreadCount, const Affinity &Cores);

  /// Publishes the operation that was appended to `Stream`, and sees that some thread will run it.
  void submit(CpuStream &Stream) {
    Stream.publish();
    // An owner stores Idle and then loads Submitted, so one side sees the other.
    if (Stream.State.load() == CpuStream::Phase::Idle)
      makeReadyIfIdle(Stream);
  }

  /// Blocks until the point is reached, running the stream's operations up to it meanwhile.
  void wait(StreamPoint Until);

private:
  /// A worker, or a thread of the program that waits.
  struct Runner {
    unsigned Thread = 0;
    /// What the program's thread waits for. Null for a worker.
    const StreamPoint *Until = nullptr;
  };

  void makeReadyIfIdle(CpuStream &Stream);
  /// Gives up the ownership of a stream that has operations.
  void makeReady(CpuStream &Stream);
  /// Sees that some thread will look at the ready list.
  void wakeForStream();
  /// Wakes threads, if the job can use more than are awake.
  void wakeForJob(const Job &Open);
  CpuStream *takeReady();

  /// Runs the operations of a stream that the caller owns, until it no longer does.
  void drive(CpuStream &Owned, const Runner &Self);
  /// Whether the caller completed the front operation, and so still owns the stream.
  bool runFront(CpuStream &Owned, const Runner &Self);
  void complete(CpuStream &Owned);
  /// Has `Held` made ready, or without it the sleeping threads woken, when the point is reached.
  /// False if it is reached already.
  bool watch(StreamPoint Until, CpuStream *Held);
  Job &reserveJob();
  /// Returns whether the caller ran anything.
  bool joinJobs(const Runner &Self);
  Job *findOpenJob();

  void workerMain(unsigned Thread);
  void deputyMain();
  /// Runs work for a thread that waits. Returns whether the point was reached, and otherwise the
  /// thread should sleep.
  bool help(const StreamPoint &Until);

  const unsigned ThreadCount;

  /// Streams that were ready when they were listed. A waiting thread may have taken one since.
  alignas(CacheLine) std::mutex ReadyLock;
  CpuStream *LastReady = nullptr;
  std::atomic<CpuStream *> FirstReady = nullptr;

  /// Threads of the program inside `help`.
  alignas(CacheLine) std::atomic<unsigned> HelpingWaiters = 0;
  std::atomic<bool> IsDeputyBusy = false;

  /// Changes whenever a job is opened, so that searching workers poll one line.
  alignas(CacheLine) std::atomic<std::uint32_t> JobsOpened = 0;
  Atomic<Job *> FirstJob = nullptr;
  std::mutex JobLock;
  std::vector<std::unique_ptr<Job>> Jobs;

  /// Last, so that the threads end first.
  Workers Threads;
};

} // namespace falx::cpu
