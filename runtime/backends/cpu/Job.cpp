#include "runtime/backends/cpu/Job.h"

#include "runtime/backends/Common.h"

#include <algorithm>
#include <cassert>
#include <pthread.h>
#include <sys/mman.h>
#include <utility>

namespace falx::cpu {
namespace {

/// Sharing an operation costs a few trips of a cache line between cores.
constexpr std::uint64_t WorthSharing = 3 * Microsecond;
constexpr std::uint64_t SmallestChunk = Microsecond / 2;
constexpr std::uint64_t ChunksPerThread = 64;
/// A thread whose share takes less than this cannot overflow its cache, and gains nothing.
constexpr std::uint64_t WorthReversing = 25 * Microsecond;

/// A thread's local and private memory. A destructor would free the main thread's too early, since
/// the destructors of globals may still run kernels. So a pthread key frees it, on other threads.
struct Workspace {
  void *Memory = nullptr;
  std::size_t Bytes = 0;

  void clear() {
    if (Memory)
      ::munmap(Memory, Bytes);
    *this = {};
  }

  bool grow(std::size_t Needed) {
    static const pthread_key_t Key = [] {
      pthread_key_t Made{};
      ::pthread_key_create(&Made, [](void *Own) { static_cast<Workspace *>(Own)->clear(); });
      return Made;
    }();
    ::pthread_setspecific(Key, this);
    clear();
    Needed = roundUp(Needed, 1 << 20);
    void *Mapping =
        ::mmap(nullptr, Needed, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Mapping == MAP_FAILED)
      return false;
    *this = {Mapping, Needed};
    return true;
  }
};
constinit thread_local Workspace ThreadWorkspace;

void runUnits(CpuStream &Stream, Operation &Work, std::uint64_t Begin, std::uint64_t End) {
  assert(Begin < End && End <= Work.Units);
  static constexpr format::Grid Single;
  Workspace &Own = ThreadWorkspace;
  if (Own.Bytes < Work.WorkspaceBytes && !Own.grow(Work.WorkspaceBytes)) {
    Stream.Unreported = CpuStream::Failure::NoWorkspace;
    return;
  }
  const auto *Shape = Work.HasGrid ? reinterpret_cast<format::Grid *>(Work.grid()) : &Single;
  const HiddenFromThreadSanitizer Hidden(Work.Code->IsKernel);
  Work.Code->Entry(Work.argument(), Shape, Begin, End, Own.Memory);
}

/// Cuts fall on multiples of this. A short range is cut finer, since its items may be long.
std::uint64_t grain(const Operation &Work, unsigned ThreadCount) {
  if (Work.UnitsAreItems)
    for (std::uint64_t Lanes : {64, 16, 8})
      if (Work.Units >= Lanes * ThreadCount)
        return Lanes;
  return 1;
}

/// Negative if the routine never ran.
float expectedTicks(const Operation &Work) {
  return Work.Code->TicksPerUnit.load(std::memory_order_relaxed) * static_cast<float>(Work.Units);
}

void recordCost(Operation &Work, std::uint64_t Ticks, std::uint64_t Units) {
  const float Old = Work.Code->TicksPerUnit.load(std::memory_order_relaxed);
  const float New = static_cast<float>(Ticks) / static_cast<float>(Units);
  // Every thread reads this line, so noise is not worth a store.
  if (New > Old * 1.25f || New < Old * 0.75f)
    Work.Code->TicksPerUnit.store(New, std::memory_order_relaxed);
}

} // namespace

std::uint64_t runAlone(CpuStream &Stream, Operation &Work, unsigned ThreadCount) {
  const std::uint64_t Units = Work.Units;
  if (Units == 1 || ThreadCount == 1) {
    runUnits(Stream, Work, 0, Units);
    return Units;
  }
  if (const float Expected = expectedTicks(Work); Expected < 0 || Expected > WorthSharing)
    return 0;

  // Other arguments can make the same kernel slow. So run a 32nd, then up to a quarter, then the
  // rest, and stop between them if the time shows that sharing would pay.
  const std::uint64_t Grain = grain(Work, ThreadCount), Start = ticks();
  std::uint64_t Done = 0, Spent = 0;
  for (std::uint64_t Part : {32, 4, 1}) {
    const std::uint64_t End = std::min(Units, roundUp(divideUp(Units, Part), Grain));
    if (End == Done || Spent > 2 * WorthSharing)
      continue;
    runUnits(Stream, Work, std::exchange(Done, End), End);
    Spent = ticks() - Start;
  }
  recordCost(Work, Spent, Done);
  return Done;
}

Job::Job(unsigned ThreadCount)
    : ThreadCount(ThreadCount), Shares(std::make_unique<Share[]>(ThreadCount)) {}

void Job::open(CpuStream &Stream, std::uint64_t First) {
  assert(IsReserved && !stream() && "the job is open already");
  Work = &Stream.front();
  assert(First < Work->Units);
  FirstUnit = First;
  std::uint64_t Count = std::min<std::uint64_t>(ChunksPerThread * ThreadCount, UINT16_MAX);
  std::uint64_t Busy = ThreadCount;
  // A cost from other arguments may be far too low, so it never rules a thread out altogether.
  if (const float Expected = expectedTicks(*Work); Expected >= 0) {
    const auto Ticks = static_cast<std::uint64_t>(std::min(Expected, 1e15f));
    Count = std::min(Count, std::max<std::uint64_t>(Ticks / SmallestChunk, 4 * ThreadCount));
    Busy = Ticks / WorthSharing + 2;
  }
  const std::uint64_t Units = Work->Units - First;
  ChunkUnits = roundUp(divideUp(Units, Count), grain(*Work, ThreadCount));
  Count = ChunkCount = divideUp(Units, ChunkUnits);
  // Work-groups always go forwards, since some programs let one wait for those before it.
  Backwards = Work->UnitsAreItems &&
              expectedTicks(*Work) > static_cast<float>(WorthReversing * ThreadCount) &&
              !std::exchange(Stream.WentBackwards, !Stream.WentBackwards);

  const std::uint32_t Now = Epoch.load(std::memory_order_relaxed) % UINT32_MAX + 1;
  Wanted.store(std::min<std::uint64_t>({Busy, Count, ThreadCount}), std::memory_order_relaxed);
  Unfinished.store(Count, std::memory_order_relaxed);
  BusyTicks.store(0, std::memory_order_relaxed);
  Position.store(Work->NeedsLargeStack ? UINT64_MAX : Stream.Completed + 1,
                 std::memory_order_relaxed);
  OpenFor.store(&Stream, std::memory_order_relaxed);
  Epoch.store(Now, std::memory_order_release);
  // Once the last chunk is out, the job may finish and be opened again: store nothing after it.
  for (unsigned Thread = 0; Thread < ThreadCount; ++Thread)
    if (const Chunks Own{Now, firstChunk(Count, Thread), firstChunk(Count, Thread + 1)};
        Own.Begin != Own.End)
      Shares[Thread].Left.store(Own, std::memory_order_release);
}

std::uint16_t Job::firstChunk(std::uint64_t Count, unsigned Thread) const {
  return divideUp(Count * Thread, ThreadCount);
}

void Job::runChunks(unsigned OfThread, Chunks Taken) {
  const auto run = [&](std::uint64_t Begin, std::uint64_t End) {
    runUnits(*OpenFor.load(std::memory_order_relaxed), *Work, FirstUnit + Begin * ChunkUnits,
             std::min(FirstUnit + End * ChunkUnits, Work->Units));
  };
  if (!Backwards)
    return run(Taken.Begin, Taken.End);
  const unsigned Mirror = firstChunk(ChunkCount, OfThread) + firstChunk(ChunkCount, OfThread + 1);
  for (unsigned Chunk = Taken.Begin; Chunk < Taken.End; ++Chunk)
    run(Mirror - Chunk - 1, Mirror - Chunk);
}

bool Job::take(Share &From, bool IsOwn, std::uint32_t OnlyEpoch, Chunks &Taken) {
  Chunks Seen = From.Left.load(std::memory_order_relaxed), Rest;
  do {
    if (Seen.Begin == Seen.End || (OnlyEpoch != 0 && Seen.Epoch != OnlyEpoch))
      return false;
    const unsigned Count = (Seen.End - Seen.Begin + 3) / 4;
    Taken = Rest = Seen;
    if (IsOwn)
      Taken.End = Rest.Begin = Seen.Begin + Count;
    else
      Taken.Begin = Rest.End = Seen.End - Count;
  } while (!From.Left.compare_exchange_weak(Seen, Rest, std::memory_order_acquire));
  return true;
}

// A waiting thread runs only what it waits for. Other work might itself be waiting for something
// that this thread does once its wait is over.
bool Job::admits(const StreamPoint &Until) const {
  return stream() == Until.Stream && Position.load(std::memory_order_relaxed) <= Until.Count;
}

Job::Outcome Job::join(unsigned Thread, const StreamPoint *Until) {
  // If `admits` saw a later use of the job than this epoch, no chunk matches.
  const std::uint32_t OnlyEpoch = Until ? Epoch.load(std::memory_order_acquire) : 0;
  if (Until && (OnlyEpoch == 0 || !admits(*Until)))
    return {};

  std::uint32_t Done = 0;
  std::uint64_t Start = 0;
  for (unsigned Step = 0, Index = Thread; Step < ThreadCount; ++Step) {
    for (Chunks Taken; take(Shares[Index], Step == 0, OnlyEpoch, Taken);) {
      if (Done == 0)
        Start = ticks();
      Done += Taken.End - Taken.Begin;
      runChunks(Index, Taken);
    }
    Index = Index + 1 == ThreadCount ? 0 : Index + 1;
  }
  if (Done == 0)
    return {};

  BusyTicks.fetch_add(ticks() - Start, std::memory_order_relaxed);
  const std::uint32_t Before = Unfinished.fetch_sub(Done, std::memory_order_acq_rel);
  assert(Before >= Done && "a chunk ran twice");
  if (Before != Done)
    return {true};
  recordCost(*Work, BusyTicks.load(std::memory_order_relaxed), Work->Units - FirstUnit);
  CpuStream *Stream = OpenFor.load(std::memory_order_relaxed);
  OpenFor.store(nullptr, std::memory_order_relaxed);
  IsReserved.store(false, std::memory_order_release);
  return {true, Stream};
}

} // namespace falx::cpu
