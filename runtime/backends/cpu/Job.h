// Running one operation, alone or shared among threads.
#pragma once

#include "runtime/backends/cpu/CpuStream.h"

#include <memory>

namespace falx::cpu {

/// The time-stamp counter. It only steers decisions, so its rate is taken as typical.
inline std::uint64_t ticks() { return __builtin_ia32_rdtsc(); }
inline constexpr std::uint64_t Microsecond = 2500;

/// Runs as much of `Work`, an operation of `Stream`, as is too quick to be worth sharing among
/// `ThreadCount`. Returns the number of units done.
std::uint64_t runAlone(CpuStream &Stream, Operation &Work, unsigned ThreadCount);

/// An operation cut into a share for each thread. A thread runs its own share from the front, so
/// that consecutive kernels find their data in its cache, and then takes from the back of others.
/// Every other long range kernel numbers the chunks of each share backwards, and so starts with
/// the data that the one before used last.
///
/// Nobody waits for a job: the thread that finishes it becomes the owner of its stream. A job is
/// used again and never freed, so a late thread may look at it at any time.
class Job {
public:
  explicit Job(unsigned ThreadCount);

  bool tryReserve() { return !IsReserved.exchange(true, std::memory_order_acquire); }
  /// Shares the units from `First` on of the front operation of `Stream`.
  void open(CpuStream &Stream, std::uint64_t First);

  /// The stream whose operation is being run, or null. It is a hint.
  CpuStream *stream() const { return OpenFor.load(); }
  /// How many threads the operation can keep busy.
  unsigned wantedThreads() const { return Wanted.load(std::memory_order_relaxed); }

  struct Outcome {
    bool Worked = false;
    /// Set if the caller finished the job, and now owns this stream.
    CpuStream *Finished = nullptr;
  };
  /// Runs units until none is left to take. With `Until`, takes only work that a thread of the
  /// program may run while it waits for that point.
  Outcome join(unsigned Thread, const StreamPoint *Until = nullptr);

  /// The pool's list.
  Job *Next = nullptr;

private:
  /// The chunks that nobody has taken. The epoch tells one use of the job from the next.
  struct alignas(8) Chunks {
    std::uint32_t Epoch;
    std::uint16_t Begin, End;
  };
  struct alignas(CacheLine) Share {
    Atomic<Chunks> Left;
  };
  /// Takes a quarter of what is left: from the front of the thread's own share, or from the back of
  /// another. With `OnlyEpoch` other than 0, takes nothing from a different use of the job.
  bool take(Share &From, bool IsOwn, std::uint32_t OnlyEpoch, Chunks &Taken);
  /// The first chunk of a thread's share.
  std::uint16_t firstChunk(std::uint64_t Count, unsigned Thread) const;
  void runChunks(unsigned OfThread, Chunks Taken);
  /// Whether a thread that waits for `Until` may run this job.
  bool admits(const StreamPoint &Until) const;

  const unsigned ThreadCount;
  const std::unique_ptr<Share[]> Shares;

  // Set by `open`. The plain fields may be read only while holding a chunk.
  alignas(CacheLine) std::atomic<CpuStream *> OpenFor = nullptr;
  std::atomic<std::uint32_t> Epoch = 0;
  std::atomic<unsigned> Wanted = 0;
  /// The stream's count once this operation is complete, or the maximum if it needs a large stack.
  std::atomic<std::uint64_t> Position = 0;
  Operation *Work = nullptr;
  std::uint64_t FirstUnit = 0, ChunkUnits = 0, ChunkCount = 0;
  bool Backwards = false;

  /// The chunks that have not been run to their end.
  alignas(CacheLine) Atomic<std::uint32_t> Unfinished = 0;
  std::atomic<std::uint64_t> BusyTicks = 0;
  Atomic<bool> IsReserved = false;
};

} // namespace falx::cpu
