// Decides which thread runs which stream.
#pragma once

#include "runtime/backends/cpu/Job.h"
#include "runtime/backends/cpu/Workers.h"

namespace falx::cpu {

/// Streams must outlive the pool, and be idle when it is destroyed.
class Pool {
public:
  Pool(unsigned Threads, const Affinity &Where);

  /// Publishes the command that was appended to `To`, and sees that some thread will run it.
  void submit(Stream &To) {
    To.publish();
    // An owner stores Idle and then loads Submitted, so one side sees the other.
    if (To.State.load() == Stream::Phase::Idle)
      offerIfIdle(To);
  }

  /// Blocks until the point is reached, running the stream's commands up to it meanwhile.
  void wait(Point Until);

private:
  /// A worker, or a thread of the program that waits.
  struct Runner {
    unsigned Thread = 0;
    const Point *Until = nullptr;
  };

  void offerIfIdle(Stream &Which);
  /// Gives up the ownership of a stream that has commands.
  void offer(Stream &Which);
  void wakeForStream();
  void wakeForJob(const Job &Open);
  Stream *takeReady();

  /// Runs the commands of a stream that the caller owns, until it no longer does.
  void drive(Stream &Owned, const Runner &Who);
  /// Whether the caller completed the front command, and so still owns the stream.
  bool runFront(Stream &Owned, const Runner &Who);
  void complete(Stream &Owned);
  /// False if the point is reached already.
  bool watch(Point Until, Stream *Held);
  Job &reserveJob();
  bool joinJobs(const Runner &Who);
  Job *findOpenJob();

  void workerMain(unsigned Thread);
  void deputyMain();
  bool help(const Point &Until);

  const unsigned Threads;

  /// Streams that were ready when they were listed. A waiting thread may have taken one since.
  alignas(CacheLine) std::mutex ReadyLock;
  Stream *LastReady = nullptr;
  std::atomic<Stream *> FirstReady = nullptr;

  /// Threads of the program inside `help`.
  alignas(CacheLine) std::atomic<unsigned> Helpers = 0;
  std::atomic<bool> IsDeputyBusy = false;

  /// Changes whenever a job is opened, so that searching workers poll one line.
  alignas(CacheLine) std::atomic<std::uint32_t> JobsOpened = 0;
  std::atomic<Job *> FirstJob = nullptr;
  std::mutex JobLock;
  std::vector<std::unique_ptr<Job>> Jobs;

  /// Last, so that the threads end first.
  Workers Crew;
};

} // namespace falx::cpu
