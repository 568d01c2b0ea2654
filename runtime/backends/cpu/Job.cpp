#include "runtime/backends/cpu/Job.h"

#include "runtime/backends/Common.h"

#include <algorithm>
#include <pthread.h>
#include <sys/mman.h>
#include <utility>

namespace falx::cpu {
namespace {

/// Sharing a command costs a few trips of a cache line between cores.
constexpr std::uint64_t WorthSharing = 3 * Microsecond;
constexpr std::uint64_t SmallestChunk = Microsecond / 2;
constexpr std::uint64_t ChunksPerThread = 64;
/// In a shorter share, a thread cannot touch more than its own cache holds.
constexpr std::uint64_t WorthTurning = 25 * Microsecond;

/// It has no destructor, because the destructors of globals run kernels after the main thread's
/// own are gone. A pthread key frees it on other threads.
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

void runUnits(Stream &Owner, Command &Work, std::uint64_t Begin, std::uint64_t End) {
  static constexpr format::Grid Single;
  Workspace &Own = ThreadWorkspace;
  if (Own.Bytes < Work.WorkspaceBytes && !Own.grow(Work.WorkspaceBytes)) {
    Owner.LackedMemory = true;
    return;
  }
  const auto *Shape = Work.HasGrid ? reinterpret_cast<format::Grid *>(Work.grid()) : &Single;
  Work.Code->Entry(Work.argument(), Shape, Begin, End, Own.Memory);
}

/// Cuts fall on multiples of this. A short range is cut finer, since its items may be long.
std::uint64_t grain(const Command &Work, unsigned Threads) {
  if (Work.UnitsAreItems)
    for (std::uint64_t Lanes : {64, 16, 8})
      if (Work.Units >= Lanes * Threads)
        return Lanes;
  return 1;
}

/// Negative if the routine never ran.
float expectedTicks(const Command &Work) {
  return Work.Code->TicksPerUnit.load(std::memory_order_relaxed) * static_cast<float>(Work.Units);
}

void recordCost(Command &Work, std::uint64_t Ticks, std::uint64_t Units) {
  const float Old = Work.Code->TicksPerUnit.load(std::memory_order_relaxed);
  const float New = static_cast<float>(Ticks) / static_cast<float>(Units);
  // Every thread reads this line, so noise is not worth a store.
  if (New > Old * 1.25f || New < Old * 0.75f)
    Work.Code->TicksPerUnit.store(New, std::memory_order_relaxed);
}

} // namespace

std::uint64_t runAlone(Stream &Owner, Command &Work, unsigned Threads) {
  const std::uint64_t Units = Work.Units;
  if (Units == 1 || Threads == 1) {
    runUnits(Owner, Work, 0, Units);
    return Units;
  }
  if (const float Expected = expectedTicks(Work); Expected < 0 || Expected > WorthSharing)
    return 0;

  // Other arguments can make the same kernel slow, so look at the clock on the way.
  const std::uint64_t Grain = grain(Work, Threads), Start = ticks();
  std::uint64_t Done = 0, Spent = 0;
  for (std::uint64_t Part : {32, 4, 1}) {
    const std::uint64_t End = std::min(Units, roundUp(divideUp(Units, Part), Grain));
    if (End == Done || Spent > 2 * WorthSharing)
      continue;
    runUnits(Owner, Work, std::exchange(Done, End), End);
    Spent = ticks() - Start;
  }
  recordCost(Work, Spent, Done);
  return Done;
}

Job::Job(unsigned Threads) : Threads(Threads), Shares(std::make_unique<Share[]>(Threads)) {}

void Job::open(Stream &Of, std::uint64_t First) {
  Work = &Of.front();
  FirstUnit = First;
  std::uint64_t Count = std::min<std::uint64_t>(ChunksPerThread * Threads, UINT16_MAX);
  std::uint64_t Busy = Threads;
  // A cost from other arguments may be far too low, so it never rules a thread out altogether.
  if (const float Expected = expectedTicks(*Work); Expected >= 0) {
    const auto Ticks = static_cast<std::uint64_t>(std::min(Expected, 1e15f));
    Count = std::min(Count, std::max<std::uint64_t>(Ticks / SmallestChunk, 4 * Threads));
    Busy = Ticks / WorthSharing + 2;
  }
  const std::uint64_t Units = Work->Units - First;
  ChunkUnits = roundUp(divideUp(Units, Count), grain(*Work, Threads));
  Count = ChunkCount = divideUp(Units, ChunkUnits);
  // Work-groups are not turned round, since some programs let one wait for those before it.
  Backwards = Work->UnitsAreItems &&
              expectedTicks(*Work) > static_cast<float>(WorthTurning * Threads) &&
              !std::exchange(Of.WentBackwards, !Of.WentBackwards);

  const std::uint32_t Now = Epoch.load(std::memory_order_relaxed) % UINT32_MAX + 1;
  Wanted.store(std::min<std::uint64_t>({Busy, Count, Threads}), std::memory_order_relaxed);
  Unfinished.store(Count, std::memory_order_relaxed);
  BusyTicks.store(0, std::memory_order_relaxed);
  Position.store(Work->NeedsLargeStack ? UINT64_MAX : Of.Completed + 1, std::memory_order_relaxed);
  OpenFor.store(&Of, std::memory_order_relaxed);
  Epoch.store(Now, std::memory_order_release);
  // Once the last chunk is out, the job may finish and be opened again: store nothing after it.
  for (unsigned Thread = 0; Thread < Threads; ++Thread)
    if (const Chunks Own{Now, edge(Count, Thread), edge(Count, Thread + 1)}; Own.Begin != Own.End)
      Shares[Thread].Left.store(Own, std::memory_order_release);
}

std::uint16_t Job::edge(std::uint64_t Count, unsigned Thread) const {
  return divideUp(Count * Thread, Threads);
}

void Job::runChunks(unsigned OfThread, Chunks Taken) {
  const auto run = [&](std::uint64_t Begin, std::uint64_t End) {
    runUnits(*OpenFor.load(std::memory_order_relaxed), *Work, FirstUnit + Begin * ChunkUnits,
             std::min(FirstUnit + End * ChunkUnits, Work->Units));
  };
  if (!Backwards)
    return run(Taken.Begin, Taken.End);
  const unsigned Mirror = edge(ChunkCount, OfThread) + edge(ChunkCount, OfThread + 1);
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
  } while (!From.Left.compare_exchange_weak(Seen, Rest, std::memory_order_acquire,
                                            std::memory_order_relaxed));
  return true;
}

// Later work may be waiting for something that the thread does after its wait.
bool Job::admits(const Point &Until) const {
  return stream() == Until.On && Position.load(std::memory_order_relaxed) <= Until.Count;
}

Job::Outcome Job::join(unsigned Thread, const Point *Until) {
  // If `admits` saw a later use of the job than this epoch, no chunk matches.
  const std::uint32_t OnlyEpoch = Until ? Epoch.load(std::memory_order_acquire) : 0;
  if (Until && (OnlyEpoch == 0 || !admits(*Until)))
    return {};

  std::uint32_t Done = 0;
  std::uint64_t Start = 0;
  for (unsigned Step = 0, Index = Thread; Step < Threads; ++Step) {
    for (Chunks Taken; take(Shares[Index], Step == 0, OnlyEpoch, Taken);) {
      if (Done == 0)
        Start = ticks();
      Done += Taken.End - Taken.Begin;
      runChunks(Index, Taken);
    }
    Index = Index + 1 == Threads ? 0 : Index + 1;
  }
  if (Done == 0)
    return {};

  BusyTicks.fetch_add(ticks() - Start, std::memory_order_relaxed);
  if (Unfinished.fetch_sub(Done, std::memory_order_acq_rel) != Done)
    return {true};
  recordCost(*Work, BusyTicks.load(std::memory_order_relaxed), Work->Units - FirstUnit);
  Stream *Owner = OpenFor.load(std::memory_order_relaxed);
  OpenFor.store(nullptr, std::memory_order_relaxed);
  IsReserved.store(false, std::memory_order_release);
  return {true, Owner};
}

} // namespace falx::cpu
