// The operations of one CPU stream, in an unbounded queue that allocates nothing once it is warm.
// docs/internals/cpu-pool.md explains how threads share it.
#pragma once

#include "format/Launch.h"
#include "runtime/support/Atomic.h"

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

namespace falx::cpu {

inline constexpr std::size_t CacheLine = 64;

/// Code that operations run: a kernel, or one of the back end's own.
struct Routine {
  constexpr explicit Routine(format::CpuEntry *Entry, bool IsKernel = true)
      : Entry(Entry), IsKernel(IsKernel) {}
  format::CpuEntry *const Entry;
  const bool IsKernel;
  /// What a unit cost lately, in clock ticks. Negative before the first run.
  std::atomic<float> TicksPerUnit = -1;
};

/// A launch, copy, fill or hold. In the queue its Grid follows it, if it has one, and then its
/// argument.
struct alignas(16) Operation {
  /// Null for a hold, which stops the stream until the StreamPoint in its argument is reached.
  Routine *Code;
  /// The pieces into which it can be cut: work-items, work-groups or blocks of bytes.
  std::uint64_t Units;
  std::uint64_t WorkspaceBytes;
  /// The distance to the next operation, or 0 at the end of a segment.
  std::uint32_t Bytes;
  bool HasGrid;
  /// Units are work-items, which are best run in whole SIMD vectors.
  bool UnitsAreItems;
  /// Only the pool's own threads are known to have enough stack.
  bool NeedsLargeStack;

  std::byte *grid() { return reinterpret_cast<std::byte *>(this + 1); }
  std::byte *argument() { return grid() + (HasGrid ? sizeof(format::Grid) : 0); }
};

class CpuStream;

/// The moment at which a stream has completed `Count` operations. Counts never go back, even when
/// a stream is used again, so a point stays meaningful.
struct StreamPoint {
  CpuStream *Stream = nullptr;
  std::uint64_t Count = 0;
  bool isReached() const;
};

/// One thread at a time adds operations, and one at a time owns the stream and takes them.
class CpuStream {
public:
  enum class Phase : std::uint8_t {
    /// It has no operations and no owner.
    Idle,
    /// It has operations and no owner.
    Ready,
    /// A thread is running it, a job is, or it is held until another stream reaches a point.
    Owned
  };

  /// Why operations were skipped.
  enum class Failure : std::uint8_t { None, NoWorkspace, Forked };

  /// Waits for this stream to complete `Count` operations: the stream `Held`, or if that is null a
  /// sleeping thread.
  struct Watcher {
    std::uint64_t Count;
    CpuStream *Held;
  };

  CpuStream() = default;
  CpuStream(const CpuStream &) = delete;
  ~CpuStream();

  /// Room for an operation of one unit, which its owner sees after `publish`.
  Operation &append(Routine &Code, std::size_t ArgumentBytes, bool HasGrid = false) {
    return append(&Code, ArgumentBytes, HasGrid);
  }
  void appendHold(StreamPoint Until);
  void publish() { Submitted.store(++Appended); }

  StreamPoint end() { return {this, Submitted.load(std::memory_order_acquire)}; }
  bool isIdle() { return end().isReached(); }

  /// For the owner: the first operation that is not complete, which must exist.
  Operation &front();
  /// For the owner: completes that operation. Returns whether a watcher is due.
  bool pop();

  /// For the child of a fork, which has none of the threads that were using the stream. Unfinished
  /// operations count as complete, and as failed.
  void restartAfterFork();

private:
  struct Segment;
  Operation &append(Routine *Code, std::size_t ArgumentBytes, bool HasGrid);
  void startSegment(std::size_t Bytes);

  // Only the adding thread uses these. Segments form a list from the oldest to the newest.
  Segment *Oldest = nullptr, *Newest = nullptr;
  std::byte *Write = nullptr, *WriteEnd = nullptr;
  std::size_t SegmentCount = 0;
  std::uint64_t Appended = 0;

public:
  /// The operations that have been published, and below those that are complete.
  alignas(CacheLine) Atomic<std::uint64_t> Submitted = 0;
  Atomic<Phase> State = Phase::Idle;
  /// The pool's list of ready streams, under the pool's lock.
  bool IsListed = false;
  CpuStream *NextListed = nullptr;

  alignas(CacheLine) Atomic<std::uint64_t> Completed = 0;
  /// The least count in Watchers.
  std::atomic<std::uint64_t> WatchedCount = UINT64_MAX;
  /// The next wait or query reports this, and clears it.
  std::atomic<Failure> Unreported = Failure::None;

  /// For the owner: whether the last long range kernel went through its chunks backwards.
  bool WentBackwards = false;

private:
  // Only the owner uses these.
  Segment *Reading = nullptr;
  std::byte *Read = nullptr;

public:
  alignas(CacheLine) std::mutex WatchLock;
  std::vector<Watcher> Watchers;
  /// The futex on which threads sleep. It changes when one of their counts is reached.
  std::atomic<std::uint32_t> Alarm = 0;
};

inline bool StreamPoint::isReached() const { return Stream->Completed.load() >= Count; }

} // namespace falx::cpu
