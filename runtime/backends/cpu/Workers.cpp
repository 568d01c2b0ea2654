#include "runtime/backends/cpu/Workers.h"

#include "runtime/backends/cpu/Futex.h"

namespace falx::cpu {
namespace {
/// Private arrays are multiplied by the SIMD width. Pages cost nothing until they are touched.
constexpr std::size_t StackBytes = 64 << 20;
} // namespace

Workers::Workers(unsigned Count, const Affinity &Cores, std::function<void(unsigned)> Main)
    : Count(Count), Asleep(Count - 1), All(std::make_unique<Worker[]>(Count)),
      Main(std::move(Main)), Cores(Cores) {}

Workers::~Workers() {
  {
    std::lock_guard Guard(StartLock);
    IsStopping = true;
  }
  for (unsigned Index = 0; Index < Count; ++Index)
    if (All[Index].IsStarted) {
      All[Index].IsAwake = 1;
      wakeAll(All[Index].IsAwake);
      ::pthread_join(All[Index].Thread, nullptr);
    }
}

bool Workers::claim(unsigned Index) {
  if (All[Index].IsAwake.load() != 0 || All[Index].IsAwake.exchange(1) != 0)
    return false;
  if (Index != 0) {
    ++Searching;
    --Asleep;
  }
  return true;
}

bool Workers::start(Worker &Chosen) {
  pthread_attr_t Attributes;
  ::pthread_attr_init(&Attributes);
  ::pthread_attr_setstacksize(&Attributes, StackBytes);
  Chosen.Owner = this;
  const auto Run = [](void *Argument) -> void * {
    Worker &Self = *static_cast<Worker *>(Argument);
    // The thread that started this one may have been pinned since the device was opened.
    ::sched_setaffinity(0, sizeof Self.Owner->Cores.Mask, Self.Owner->Cores.Mask);
    ::pthread_setname_np(::pthread_self(), "falx-cpu");
    Self.Owner->Main(&Self - Self.Owner->All.get());
    return nullptr;
  };
  Chosen.IsStarted = ::pthread_create(&Chosen.Thread, &Attributes, Run, &Chosen) == 0;
  ::pthread_attr_destroy(&Attributes);
  return Chosen.IsStarted;
}

bool Workers::wake(unsigned Index) {
  if (!claim(Index))
    return false;
  Worker &Chosen = All[Index];
  std::unique_lock Guard(StartLock);
  if (Chosen.IsStarted) {
    Guard.unlock();
    wakeAll(Chosen.IsAwake);
    return true;
  }
  if (!IsStopping && start(Chosen))
    return true;
  // The system has no thread to give. Those that wait still run the work.
  if (Index != 0) {
    ++Asleep;
    --Searching;
  }
  Chosen.IsAwake = 0;
  return false;
}

bool Workers::wakeOne() {
  for (unsigned Index = 1; Index < Count && Asleep.load() != 0; ++Index)
    if (wake(Index))
      return true;
  return false;
}

void Workers::wakeDeputy() { wake(0); }

bool Workers::sleep(unsigned Index, const std::function<bool()> &HasWork) {
  std::atomic<std::uint32_t> &IsAwake = All[Index].IsAwake;
  if (Index != 0) {
    ++Asleep;
    --Searching;
  }
  IsAwake = 0;
  if (HasWork())
    claim(Index);
  while (IsAwake.load() == 0 && !IsStopping)
    sleepWhile(IsAwake, 0);
  return !IsStopping;
}

} // namespace falx::cpu
