// The commands of one CPU stream, in an unbounded queue that allocates nothing once it is warm.
#pragma once

#include "format/Launch.h"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

namespace falx::cpu {

inline constexpr std::size_t CacheLine = 64;

/// Code that commands run: a kernel, or one of the back end's own.
struct Routine {
  constexpr explicit Routine(format::CpuEntry *Entry) : Entry(Entry) {}
  format::CpuEntry *const Entry;
  /// What a unit cost lately, in clock ticks. Negative before the first run.
  std::atomic<float> TicksPerUnit = -1;
};

/// Followed in the queue by its Grid, if it has one, and by its argument.
struct alignas(16) Command {
  /// Null if the command holds the stream. Its argument is then a Point.
  Routine *Code;
  std::uint64_t Units;
  std::uint64_t WorkspaceBytes;
  /// The distance to the next command, or 0 at the end of a segment.
  std::uint32_t Bytes;
  bool HasGrid;
  /// Units are work-items, which are best run in whole SIMD vectors.
  bool UnitsAreItems;
  /// Only the pool's own threads are known to have enough stack.
  bool NeedsLargeStack;

  std::byte *grid() { return reinterpret_cast<std::byte *>(this + 1); }
  std::byte *argument() { return grid() + (HasGrid ? sizeof(format::Grid) : 0); }
};

class Stream;

/// The moment at which a stream has completed `Count` commands. Counts never go back, even when
/// a stream is used again, so a point stays meaningful.
struct Point {
  Stream *On = nullptr;
  std::uint64_t Count = 0;
  bool isReached() const;
};

/// One thread at a time adds commands, and one at a time owns the stream and takes them.
class Stream {
public:
  enum class Phase : std::uint8_t {
    Idle,
    /// It has commands and no owner.
    Ready,
    /// A thread, a job or another stream's watcher owns it.
    Owned
  };

  /// Who wants to know when the stream reaches `Count`: a held stream, or else a sleeping thread.
  struct Watcher {
    std::uint64_t Count;
    Stream *Held;
  };

  Stream() = default;
  Stream(const Stream &) = delete;
  ~Stream();

  /// Room for a command of one unit, which its owner sees after `publish`.
  Command &append(Routine &Code, std::size_t ArgumentBytes, bool HasGrid = false) {
    return append(&Code, ArgumentBytes, HasGrid);
  }
  void appendHold(Point Until);
  void publish() { Submitted.store(++Appended); }

  Point end() { return {this, Submitted.load(std::memory_order_acquire)}; }
  bool isIdle() { return end().isReached(); }

  /// For the owner: the first command that is not complete, which must exist.
  Command &front();
  /// For the owner: completes that command. Returns whether a watcher is due.
  bool pop();

private:
  struct Segment;
  Command &append(Routine *Code, std::size_t ArgumentBytes, bool HasGrid);
  void startSegment(std::size_t Bytes);

  // The adding thread's. Segments form a list from the oldest to the newest.
  Segment *Oldest = nullptr, *Newest = nullptr;
  std::byte *Write = nullptr, *WriteEnd = nullptr;
  std::size_t SegmentCount = 0;
  std::uint64_t Appended = 0;

public:
  alignas(CacheLine) std::atomic<std::uint64_t> Submitted = 0;
  std::atomic<Phase> State = Phase::Idle;
  /// The pool's list of ready streams, under the pool's lock.
  bool IsListed = false;
  Stream *NextListed = nullptr;

  alignas(CacheLine) std::atomic<std::uint64_t> Completed = 0;
  /// The least count in Watchers.
  std::atomic<std::uint64_t> WatchedCount = UINT64_MAX;
  /// A command could not get its workspace, and no wait has reported that yet.
  std::atomic<bool> LackedMemory = false;

  /// For the owner: whether the last long range kernel went through its chunks backwards.
  bool WentBackwards = false;

private:
  // The owner's.
  Segment *Reading = nullptr;
  std::byte *Read = nullptr;

public:
  alignas(CacheLine) std::mutex WatchLock;
  std::vector<Watcher> Watchers;
  /// Changes when a sleeping thread's count is reached.
  std::atomic<std::uint32_t> Alarm = 0;
};

inline bool Point::isReached() const { return On->Completed.load() >= Count; }

} // namespace falx::cpu
