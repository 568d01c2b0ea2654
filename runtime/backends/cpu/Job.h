// Running one command, alone or shared among threads.
#pragma once

#include "runtime/backends/cpu/Stream.h"

#include <memory>

namespace falx::cpu {

/// The time-stamp counter. It only steers decisions, so its rate is taken as typical.
inline std::uint64_t ticks() { return __builtin_ia32_rdtsc(); }
inline constexpr std::uint64_t Microsecond = 2500;

/// Runs as much of `Work`, a command of `Owner`, as is too quick to be worth sharing among
/// `Threads`. Returns the number of units done.
std::uint64_t runAlone(Stream &Owner, Command &Work, unsigned Threads);

/// A command cut into a share for each thread. A thread runs its own share from the front, so
/// that consecutive kernels find their data in its cache, and then takes from the back of others.
/// Every other long range kernel numbers the chunks of each share backwards, and so starts with
/// the data that the one before used last.
///
/// Nobody waits for a job: the thread that finishes it becomes the owner of its stream. A job is
/// used again and never freed, so a late thread may look at it at any time.
class Job {
public:
  explicit Job(unsigned Threads);

  bool tryReserve() { return !IsReserved.exchange(true, std::memory_order_acquire); }
  /// Shares the units from `First` on of the front command of `Of`.
  void open(Stream &Of, std::uint64_t First);

  /// The stream whose command is being run, or null. It is a hint.
  Stream *stream() const { return OpenFor.load(); }
  /// How many threads the command can keep busy.
  unsigned wantedThreads() const { return Wanted.load(std::memory_order_relaxed); }

  struct Outcome {
    bool Worked = false;
    /// Set if the caller finished the job, and now owns this stream.
    Stream *Finished = nullptr;
  };
  /// Runs units until none is left to take. With `Until`, takes only work that a thread of the
  /// program may run while it waits for that point.
  Outcome join(unsigned Thread, const Point *Until = nullptr);

  /// The pool's list.
  Job *Next = nullptr;

private:
  /// The chunks that nobody has taken. The epoch tells one use of the job from the next.
  struct alignas(8) Chunks {
    std::uint32_t Epoch;
    std::uint16_t Begin, End;
  };
  struct alignas(CacheLine) Share {
    std::atomic<Chunks> Left{};
  };
  bool take(Share &From, bool IsOwn, std::uint32_t OnlyEpoch, Chunks &Taken);
  /// The first chunk of a thread's share.
  std::uint16_t edge(std::uint64_t Count, unsigned Thread) const;
  void runChunks(unsigned OfThread, Chunks Taken);
  bool admits(const Point &Until) const;

  const unsigned Threads;
  const std::unique_ptr<Share[]> Shares;

  // Set by `open`. The plain fields may be read only while holding a chunk.
  alignas(CacheLine) std::atomic<Stream *> OpenFor = nullptr;
  std::atomic<std::uint32_t> Epoch = 0;
  std::atomic<unsigned> Wanted = 0;
  /// The stream's count once this command is complete, or the maximum if it needs a large stack.
  std::atomic<std::uint64_t> Position = 0;
  Command *Work = nullptr;
  std::uint64_t FirstUnit = 0, ChunkUnits = 0, ChunkCount = 0;
  bool Backwards = false;

  alignas(CacheLine) std::atomic<std::uint32_t> Unfinished = 0;
  std::atomic<std::uint64_t> BusyTicks = 0;
  std::atomic<bool> IsReserved = false;
};

} // namespace falx::cpu
