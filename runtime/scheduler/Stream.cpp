#include "runtime/scheduler/Stream.h"

#include "runtime/log/KernelLogs.h"
#include "runtime/platform/Runtime.h"

#include <algorithm>
#include <cstring>

namespace falx {

Stream::Stream(Device &Where, StreamId Id, Priority Level)
    : Where(Where), Driver(Where.backend()), Logs(Where.platform().runtime().logs()), Id(Id),
      Level(Level) {}

Stream::~Stream() {
  Last = nullptr;
  for (const MemoryBlock &Each : Scratch)
    Where.memory().release(Each);
  if (Where.hasLostDriver())
    return;
  Logs.close(Driver, Id);
  (void)Driver.destroyStream(Id);
}

void Stream::release(MarkerId Marker) {
  if (!Where.hasLostDriver())
    Driver.release(Marker);
}

/// The last unfinished dependency of `Next` on each stream but `Own`.
static SmallVector<Command *, 4> foreignDependencies(const Command &Next, const Stream *Own) {
  SmallVector<Command *, 4> Latest;
  for (const Dependency &Each : Next.dependencies()) {
    const Placement &Place = Each.On->Place;
    if (Place.Lane == Own || Each.On->isKnownComplete())
      continue;
    Command **Known = std::ranges::find(Latest, Place.Lane,
                                        [](const Command *Other) { return Other->Place.Lane; });
    if (Known == Latest.end())
      Latest.push_back(Each.On.get());
    else if ((*Known)->Place.Position < Place.Position)
      *Known = Each.On.get();
  }
  return Latest;
}

/// Whether someone may wait for `Last` alone, which only a marker ahead of `Next` would allow.
static bool needsOwnMarker(const Command &Last, const Command &Next) {
  if (Last.Handle.isHeld())
    return true;
  return Last.WritesBuffer &&
         std::ranges::none_of(Next.dependencies(), [&](const Dependency &Each) {
           return Each.On == &Last && Each.Why != Reason::QueueOrder;
         });
}

Status Stream::issue(Command &Next) {
  // These come first, because no thread holds the locks of two streams.
  SmallVector<Placement, 4> Awaited;
  for (Command *Other : foreignDependencies(Next, this)) {
    const Result<Placement> Place = Other->Place.Lane->marked(*Other);
    if (Place.failed())
      return Place.status();
    Awaited.push_back(*Place);
  }

  Ref<Command> Previous;
  std::unique_lock Lock(Mutex);
  if (Last && !isKnownIdle() && needsOwnMarker(*Last, Next))
    if (Status Marked = mark(*Last, /*Timed=*/false); Marked.failed())
      return Marked;
  for (const Placement &Place : Awaited) {
    if (Followed.Lane == Place.Lane && Followed.MarkerPosition >= Place.Position)
      continue;
    if (Status Ordered = Driver.orderAfter(Id, Place.Marker); Ordered.failed())
      return Ordered;
    Followed = Place;
  }

  // Other commands may take their places while custom work is being added.
  Status Outcome = addWork(Next, Lock);
  Next.Place.Lane = this;
  Next.Place.Position = Issued.load(std::memory_order_relaxed) + 1;
  Previous = std::exchange(Last, &Next);
  Issued.store(Next.Place.Position, std::memory_order_release);
  if (Next.Times && Next.Times->StartMarker != MarkerId{} && !Outcome.failed()) {
    Outcome = mark(Next, /*Timed=*/true);
    Next.Times->EndMarker = Next.Place.Marker;
  }
  return Outcome;
}

Status Stream::mark(Command &Placed, bool Timed) {
  if (Placed.Place.Marker != MarkerId{})
    return Status::ok();
  const Result<MarkerId> Marker = Driver.record(Id, Timed);
  if (!Marker.failed()) {
    Placed.Place.Marker = *Marker;
    Placed.Place.MarkerPosition = Issued.load(std::memory_order_relaxed);
  }
  return Marker.status();
}

Result<Placement> Stream::marked(Command &Placed) {
  const std::lock_guard Lock(Mutex);
  if (Status Marked = mark(Placed, /*Timed=*/false); Marked.failed())
    return Marked;
  return Placed.Place;
}

Status Stream::addWork(Command &Next, std::unique_lock<std::mutex> &Lock) {
  // A thread that waits for the work reads the clock itself.
  if (Next.Times && Next.RunsOn == Runner::Stream) {
    const Result<MarkerId> Start = Driver.record(Id, /*Timed=*/true);
    if (Start.failed())
      return Start.status();
    Next.Times->StartMarker = *Start;
  }
  const auto *Custom = std::get_if<Ref<CustomWork>>(&Next.Job);
  if (!Custom)
    return addJob(Next.Job);
  Lock.unlock();
  Status Added = (*Custom)->addTo(*this);
  Lock.lock();
  return Added;
}

Status Stream::add(Work &Job) {
  const std::lock_guard Lock(Mutex);
  return addJob(Job);
}

Status Stream::replay(GraphId Graph) {
  const std::lock_guard Lock(Mutex);
  return Driver.graphCapture()->replay(Id, Graph);
}

Status Stream::addJob(Work &Job) {
  if (auto *Kernel = std::get_if<KernelWork>(&Job))
    return launch(*Kernel);
  if (const auto *Copies = std::get_if<CopyWork>(&Job)) {
    for (const Copy &Part : Copies->Parts)
      if (Status Added = Driver.copy(Id, Part); Added.failed())
        return Added;
  } else if (const auto *Fills = std::get_if<FillWork>(&Job)) {
    const std::span Pattern(Fills->Pattern.begin(), Fills->Pattern.size());
    for (const FillWork::Part &Part : Fills->Parts)
      if (Status Added = Driver.fill(Id, {Part.To, Part.Bytes, Pattern}); Added.failed())
        return Added;
  } else if (const auto *Advice = std::get_if<Hint>(&Job)) {
    Driver.hint(Id, *Advice);
  }
  return Status::ok();
}

Status Stream::launch(KernelWork &Kernel) {
  if (Kernel.ScratchOffset) {
    std::byte *const Stored = Kernel.Argument.data() + *Kernel.ScratchOffset;
    falx_scratch_slot Slot;
    std::memcpy(&Slot, Stored, sizeof Slot);
    if (Scratch.empty() || Scratch.back().Bytes < Slot.size)
      if (Status Grown = growScratch(Slot.size); Grown.failed())
        return Grown;
    Slot.data = Scratch.back().Memory;
    std::memcpy(Stored, &Slot, sizeof Slot);
  }
  const Launch Work{Kernel.Kernel, Kernel.Kind, Kernel.Shape, Kernel.Argument};
  if (Kernel.Kernel->Facts.Flags & format::UsesLog)
    return Logs.launch(Driver, Where.id(), Id, Work, Kernel.LogBytes);
  return Driver.launch(Id, Work);
}

Status Stream::growScratch(std::size_t Bytes) {
  // Doubling keeps the outgrown blocks, together, smaller than the one in use.
  const std::size_t Wanted =
      std::max<std::size_t>(Bytes, Scratch.empty() ? 64 << 10 : 2 * Scratch.back().Bytes);
  const Result<MemoryBlock> Made = Where.memory().allocate(FALX_USM_DEVICE, Wanted);
  if (Made.failed())
    return Made.status();
  constexpr std::byte Zero[4] = {};
  Status Cleared =
      Driver.fill(Id, {{Made->Memory, FALX_USM_DEVICE, Where.id()}, FALX_SCRATCH_HEADER, Zero});
  if (Cleared.failed())
    Where.memory().release(*Made);
  else
    Scratch.push_back(*Made);
  return Cleared;
}

Ref<Command> Stream::unfinishedTail() {
  if (isKnownIdle())
    return nullptr;
  const std::lock_guard Lock(Mutex);
  return Last;
}

Status Stream::notePassed(std::uint64_t Position, Status Outcome) {
  // Memory is reused once its users count as complete, so a failed wait gets a second try.
  if (Outcome.failed())
    (void)Driver.synchronize(Id);
  // What a kernel printed appears before any thread can learn that it is complete.
  Logs.drain();
  std::uint64_t Known = Passed.load(std::memory_order_relaxed);
  while (Known < Position && !Passed.compare_exchange_weak(Known, Position)) {
  }
  return Outcome;
}

Result<bool> Stream::notePolled(std::uint64_t Position, Result<bool> Done) {
  if (Done.failed() || *Done)
    (void)notePassed(Position, Done.status());
  return Done;
}

Status Stream::awaitAll() {
  const std::uint64_t Position = Issued.load(std::memory_order_acquire);
  if (hasPassed(Position) || Where.hasLostDriver())
    return Status::ok();
  return notePassed(Position, Driver.synchronize(Id));
}

Result<bool> Stream::pollAll() {
  const std::uint64_t Position = Issued.load(std::memory_order_acquire);
  if (hasPassed(Position) || Where.hasLostDriver())
    return true;
  return notePolled(Position, Driver.isIdle(Id));
}

Status Stream::await(Command &Placed) {
  const std::uint64_t Position = Placed.Place.Position;
  if (hasPassed(Position) || Where.hasLostDriver())
    return Status::ok();
  if (endsAt(Position))
    return notePassed(Position, Driver.synchronize(Id));
  const Result<Placement> Place = marked(Placed);
  if (Place.failed())
    return notePassed(Position, Place.status());
  return notePassed(Place->MarkerPosition, Driver.wait(Place->Marker));
}

Result<bool> Stream::poll(Command &Placed) {
  const std::uint64_t Position = Placed.Place.Position;
  if (hasPassed(Position) || Where.hasLostDriver())
    return true;
  if (endsAt(Position))
    return notePolled(Position, Driver.isIdle(Id));
  const Result<Placement> Place = marked(Placed);
  if (Place.failed())
    return notePolled(Position, Place.status());
  return notePolled(Place->MarkerPosition, Driver.hasFired(Place->Marker));
}

} // namespace falx
