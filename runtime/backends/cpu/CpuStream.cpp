#include "runtime/backends/cpu/CpuStream.h"

#include "runtime/backends/Common.h"

#include <algorithm>
#include <cassert>
#include <memory>
#include <new>
#include <utility>

namespace falx::cpu {
namespace {
constexpr std::size_t SegmentBytes = 32 * 1024;
/// A stream that once fell far behind gives back the segments beyond these.
constexpr std::size_t KeptSegments = 256;
} // namespace

/// Followed by its operations.
struct alignas(CacheLine) CpuStream::Segment {
  Segment *Next;
  std::size_t Capacity;
  /// Once this many operations are complete, the owner has left the segment.
  std::uint64_t FreeAt;

  std::byte *data() { return reinterpret_cast<std::byte *>(this + 1); }
  static Segment *make(std::size_t Capacity) {
    return new (::operator new(sizeof(Segment) + Capacity, std::align_val_t{CacheLine}))
        Segment{nullptr, Capacity, UINT64_MAX};
  }
  void destroy() { ::operator delete(this, std::align_val_t{CacheLine}); }
};

CpuStream::~CpuStream() {
  while (Oldest)
    std::exchange(Oldest, Oldest->Next)->destroy();
}

void CpuStream::startSegment(std::size_t Bytes) {
  Segment *Fresh = nullptr;
  const std::uint64_t Done = Completed.load(std::memory_order_acquire);
  while (!Fresh && Oldest && Oldest->FreeAt <= Done) {
    Segment *Free = std::exchange(Oldest, Oldest->Next);
    if (Free->Capacity >= Bytes && (SegmentCount <= KeptSegments || Oldest->FreeAt > Done)) {
      *Free = {nullptr, Free->Capacity, UINT64_MAX};
      Fresh = Free;
    } else {
      Free->destroy();
      --SegmentCount;
    }
  }
  if (!Fresh) {
    Fresh = Segment::make(std::max(Bytes, SegmentBytes));
    ++SegmentCount;
  }

  if (Newest) {
    new (Write) Operation{};
    Newest->Next = Fresh;
    Newest->FreeAt = Appended + 1;
  } else {
    Oldest = Reading = Fresh;
    Read = Fresh->data();
  }
  Newest = Fresh;
  Write = Fresh->data();
  WriteEnd = Write + Fresh->Capacity;
}

Operation &CpuStream::append(Routine *Code, std::size_t ArgumentBytes, bool HasGrid) {
  // Whole lines, so that the owner never reads a line that is being written.
  const std::uint32_t Bytes =
      roundUp(sizeof(Operation) + (HasGrid ? sizeof(format::Grid) : 0) + ArgumentBytes, CacheLine);
  const std::size_t WithEndMark = Bytes + sizeof(Operation);
  if (static_cast<std::size_t>(WriteEnd - Write) < WithEndMark)
    startSegment(WithEndMark);
  auto *Added = new (Write) Operation{Code, 1, 0, Bytes, HasGrid, false, false};
  Write += Bytes;
  // `publish` waits until its stores own their cache lines, which the owner read last. So ask now
  // for the lines of the operations to come.
  for (std::size_t Ahead = 0; Ahead < std::min<std::size_t>(Bytes, 4 * CacheLine);
       Ahead += CacheLine)
    asm("prefetchw %c2(%0,%1)" : : "r"(Write), "r"(Ahead), "i"(4 * CacheLine));
  return *Added;
}

void CpuStream::appendHold(StreamPoint Until) {
  new (append(nullptr, sizeof Until, false).argument()) StreamPoint(Until);
}

Operation &CpuStream::front() {
  assert(Completed < Submitted && "the stream is empty");
  if (reinterpret_cast<Operation *>(Read)->Bytes == 0) {
    Reading = Reading->Next;
    Read = Reading->data();
  }
  return *reinterpret_cast<Operation *>(Read);
}

bool CpuStream::pop() {
  assert(State == Phase::Owned && Completed < Submitted);
  Read += reinterpret_cast<Operation *>(Read)->Bytes;
  const std::uint64_t Count = Completed.load(std::memory_order_relaxed) + 1;
  // A watcher stores WatchedCount and then loads Completed, so one side sees the other.
  Completed.store(Count);
  return Count >= WatchedCount.load();
}

void CpuStream::restartAfterFork() {
  const std::uint64_t Count = Submitted;
  const Failure Pending = Completed != Count ? Failure::Forked : Unreported.load();
  // A thread may have been changing the segments or the watchers, so those are left as they are.
  std::construct_at(this);
  Appended = Count;
  Submitted = Count;
  Completed = Count;
  Unreported = Pending;
}

} // namespace falx::cpu
