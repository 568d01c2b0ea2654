#include "runtime/backends/cpu/Pool.h"

#include "runtime/backends/cpu/Futex.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace falx::cpu {
namespace {

using Phase = CpuStream::Phase;

/// How long a thread looks for work before it sleeps: a few times the cost of being woken.
constexpr std::uint64_t SearchTicks = 100 * Microsecond;
/// Workers look for ready streams only this often. Operations then reach them in batches, and a
/// thread that submits and waits usually runs its own.
constexpr std::uint64_t PollTicks = 2 * Microsecond;
/// After this long a search lets other threads have its core.
constexpr std::uint64_t YieldTicks = 20 * Microsecond;

void relax() { __builtin_ia32_pause(); }

bool tryOwn(CpuStream &Stream, Phase From) {
  return Stream.State.load() == From && Stream.State.compare_exchange_strong(From, Phase::Owned);
}

/// Kernels round to nearest and keep subnormals, whatever the thread that runs them had chosen.
class DefaultArithmetic {
public:
  DefaultArithmetic() {
    if ((Saved & ~Flags) != Default)
      __builtin_ia32_ldmxcsr(Default);
  }
  ~DefaultArithmetic() {
    if (__builtin_ia32_stmxcsr() != Saved)
      __builtin_ia32_ldmxcsr(Saved);
  }

private:
  static constexpr unsigned Default = 0x1f80, Flags = 0x3f;
  const unsigned Saved = __builtin_ia32_stmxcsr();
};

} // namespace

Pool::Pool(unsigned ThreadCount, const Affinity &Cores)
    : ThreadCount(ThreadCount), Threads(ThreadCount, Cores, [this](unsigned Thread) {
        const DefaultArithmetic Arithmetic;
        Thread == 0 ? deputyMain() : workerMain(Thread);
      }) {}

void Pool::makeReadyIfIdle(CpuStream &Stream) {
  if (tryOwn(Stream, Phase::Idle))
    makeReady(Stream);
}

void Pool::makeReady(CpuStream &Stream) {
  assert(Stream.State == Phase::Owned && "only its owner gives a stream up");
  {
    std::lock_guard Guard(ReadyLock);
    Stream.State.store(Phase::Ready, std::memory_order_release);
    if (!std::exchange(Stream.IsListed, true)) {
      Stream.NextListed = nullptr;
      if (LastReady)
        LastReady->NextListed = &Stream;
      else
        FirstReady = &Stream;
      LastReady = &Stream;
    }
  }
  wakeForStream();
}

void Pool::wakeForStream() {
  if (Threads.Searching.load() == 0 && !Threads.wakeOne())
    Threads.wakeDeputy();
}

// It wakes two at most. Each of those wakes two more, so a large machine starts in logarithmic
// time.
void Pool::wakeForJob(const Job &Open) {
  const bool HasHelper = HelpingWaiters.load() != 0;
  for (int Woken = 0; Woken < 2; ++Woken) {
    if (Threads.awake() + (HasHelper || !Threads.isDeputyAsleep()) >= Open.wantedThreads())
      return;
    if (!Threads.wakeOne()) {
      if (!HasHelper)
        Threads.wakeDeputy();
      return;
    }
  }
}

CpuStream *Pool::takeReady() {
  if (!FirstReady.load())
    return nullptr;
  std::lock_guard Guard(ReadyLock);
  while (CpuStream *First = FirstReady.load(std::memory_order_relaxed)) {
    FirstReady.store(First->NextListed, std::memory_order_relaxed);
    if (!First->NextListed)
      LastReady = nullptr;
    First->IsListed = false;
    if (tryOwn(*First, Phase::Ready))
      return First;
  }
  return nullptr;
}

bool Pool::watch(StreamPoint Until, CpuStream *Held) {
  CpuStream &Stream = *Until.Stream;
  std::lock_guard Guard(Stream.WatchLock);
  Stream.WatchedCount = std::min(Stream.WatchedCount.load(), Until.Count);
  if (Until.isReached())
    return false;
  Stream.Watchers.push_back({Until.Count, Held});
  return true;
}

void Pool::complete(CpuStream &Owned) {
  if (!Owned.pop())
    return;
  const std::uint64_t Done = Owned.Completed.load(std::memory_order_relaxed);
  std::uint64_t Least = UINT64_MAX;
  bool HasSleeper = false;
  {
    std::lock_guard Guard(Owned.WatchLock);
    std::erase_if(Owned.Watchers, [&](const CpuStream::Watcher &Each) {
      if (Each.Count > Done)
        Least = std::min(Least, Each.Count);
      else if (Each.Held)
        makeReady(*Each.Held);
      else
        HasSleeper = true;
      return Each.Count <= Done;
    });
    Owned.WatchedCount = Least;
  }
  if (HasSleeper) {
    ++Owned.Alarm;
    wakeAll(Owned.Alarm);
  }
}

Job &Pool::reserveJob() {
  for (Job *Each = FirstJob.load(); Each; Each = Each->Next)
    if (Each->tryReserve())
      return *Each;
  std::lock_guard Guard(JobLock);
  Job &Fresh = *Jobs.emplace_back(std::make_unique<Job>(ThreadCount));
  Fresh.tryReserve();
  Fresh.Next = FirstJob.load();
  FirstJob = &Fresh;
  return Fresh;
}

bool Pool::runFront(CpuStream &Owned, const Runner &Self) {
  Operation &Work = Owned.front();
  if (!Work.Code) {
    const StreamPoint Until = *reinterpret_cast<StreamPoint *>(Work.argument());
    return Until.isReached() || !watch(Until, &Owned);
  }
  const std::uint64_t Done = runAlone(Owned, Work, ThreadCount);
  if (Done == Work.Units)
    return true;

  Job &Shared = reserveJob();
  Shared.open(Owned, Done);
  ++JobsOpened;
  wakeForJob(Shared);
  // Others may have finished the job and opened it again, even for another stream.
  CpuStream *Finished = Shared.join(Self.Thread, Self.Until).Finished;
  if (Finished && Finished != &Owned) {
    complete(*Finished);
    makeReady(*Finished);
  }
  return Finished == &Owned;
}

void Pool::drive(CpuStream &Owned, const Runner &Self) {
  assert(Owned.State == Phase::Owned);
  const std::uint64_t Limit = Self.Until ? Self.Until->Count : UINT64_MAX;
  for (std::uint64_t Known = Owned.Submitted.load();;) {
    const std::uint64_t Done = Owned.Completed.load(std::memory_order_relaxed);
    if (Done == Known) {
      Owned.State = Phase::Idle;
      // Going back through the list is fair to other streams, and lets a batch build up.
      if (Owned.Submitted.load() != Done)
        makeReadyIfIdle(Owned);
      return;
    }
    if (Done >= Limit || (Self.Until && Owned.front().NeedsLargeStack))
      return makeReady(Owned);
    if (!runFront(Owned, Self))
      return;
    complete(Owned);
    // While this thread ran a job, it may have lost the stream and won it back.
    if (Owned.Completed.load(std::memory_order_relaxed) != Done + 1)
      Known = Owned.Submitted.load();
  }
}

bool Pool::joinJobs(const Runner &Self) {
  bool Worked = false;
  for (Job *Each = FirstJob.load(); Each; Each = Each->Next) {
    if (!Each->stream())
      continue;
    const Job::Outcome Result = Each->join(Self.Thread, Self.Until);
    Worked |= Result.Worked;
    if (Result.Finished) {
      complete(*Result.Finished);
      drive(*Result.Finished, Self);
    }
  }
  return Worked;
}

Job *Pool::findOpenJob() {
  Job *Each = FirstJob.load();
  while (Each && !Each->stream())
    Each = Each->Next;
  return Each;
}

void Pool::workerMain(unsigned Thread) {
  const Runner Self{Thread};
  std::uint32_t Seen = JobsOpened.load() - 1;
  const auto busyWith = [&](auto Work) {
    if (--Threads.Searching == 0 && FirstReady.load())
      wakeForStream();
    Work();
    ++Threads.Searching;
  };
  const std::function<bool()> HasWork = [&] { return FirstReady.load() || JobsOpened != Seen; };
  do {
    for (std::uint64_t Now = ticks(), Active = Now, Polled = 0; Now - Active < SearchTicks;
         Now = ticks()) {
      if (Now - Polled >= PollTicks) {
        if (Now - Active >= YieldTicks)
          ::sched_yield();
        // A stream that a waiting thread took first still shows that more is likely to come.
        const bool WasListed = FirstReady.load() != nullptr;
        if (CpuStream *Ready = takeReady())
          busyWith([&] { drive(*Ready, Self); });
        Polled = ticks();
        if (WasListed)
          Active = Polled;
      }
      if (const std::uint32_t Opened = JobsOpened.load(); Opened != Seen) {
        Seen = Opened;
        if (const Job *Open = findOpenJob()) {
          wakeForJob(*Open);
          busyWith([&] { joinJobs(Self); });
        }
        Active = ticks();
      }
      relax();
    }
  } while (Threads.sleep(Thread, HasWork));
}

// The deputy leaves its core to the program as soon as no job is running.
void Pool::deputyMain() {
  const Runner Self{0};
  const std::function<bool()> HasWork = [&] {
    return FirstReady.load() && !Threads.Searching.load();
  };
  do {
    for (std::uint64_t Active = ticks();; relax()) {
      CpuStream *Ready = Threads.Searching.load() == 0 ? takeReady() : nullptr;
      const bool MayJoin = IsDeputyBusy.load() || HelpingWaiters.load() == 0;
      if (Ready || (MayJoin && findOpenJob())) {
        if (!IsDeputyBusy.load())
          IsDeputyBusy = true;
        if (Ready)
          drive(*Ready, Self);
        if (joinJobs(Self) || Ready)
          Active = ticks();
        else if (ticks() - Active >= SearchTicks)
          break;
      } else if (!MayJoin || ThreadCount == 1 || ticks() - Active >= 2 * PollTicks) {
        break;
      }
    }
    IsDeputyBusy = false;
  } while (Threads.sleep(0, HasWork));
}

bool Pool::help(const StreamPoint &Until) {
  const Runner Self{0, &Until};
  CpuStream &Stream = *Until.Stream;
  const DefaultArithmetic Arithmetic;
  std::uint64_t Active = 0;
  for (std::uint32_t Seen = JobsOpened.load() - 1; !Until.isReached(); relax()) {
    const std::uint64_t Before = Stream.Completed.load();
    bool Worked = false;
    if (tryOwn(Stream, Phase::Ready)) {
      drive(Stream, Self);
      if (Until.isReached())
        break;
      Worked = Stream.Completed.load() != Before;
      // The front operation is one that this thread may not run.
      if (!Worked && Stream.State.load() == Phase::Ready)
        return false;
    }
    // With the deputy at work every core is taken.
    if (IsDeputyBusy.load())
      return false;
    if (const std::uint32_t Opened = JobsOpened.load(); Opened != Seen) {
      Seen = Opened;
      Worked |= joinJobs(Self);
    }
    if (Worked || Active == 0)
      Active = ticks();
    else if (ticks() - Active >= SearchTicks)
      return false;
  }
  return true;
}

void Pool::wait(StreamPoint Until) {
  if (Until.isReached())
    return;
  ++HelpingWaiters;
  const bool IsReached = help(Until);
  --HelpingWaiters;
  if (IsReached)
    return;
  if (const Job *Open = findOpenJob())
    wakeForJob(*Open);
  if (!watch(Until, nullptr))
    return;
  for (std::uint32_t Alarm; Alarm = Until.Stream->Alarm.load(), !Until.isReached();)
    sleepWhile(Until.Stream->Alarm, Alarm);
}

} // namespace falx::cpu
