#include "runtime/scheduler/Stream.h"

#include "runtime/log/KernelLogs.h"
#include "runtime/programs/specialization/KernelVariants.h"

#include <algorithm>
#include <cstring>

namespace falx {

static constinit thread_local unsigned CustomWorkDepth = 0;

SmallVector<Stream *, 8> BusyStreams::list() {
  SmallVector<Stream *, 8> Candidates, Found;
  {
    const std::lock_guard Lock(Mutex);
    for (Stream *Each : Listed)
      Candidates.push_back(Each);
  }
  for (Stream *Each : Candidates) {
    if (Each->isKnownIdle())
      Each->leaveBusyList();
    else
      Found.push_back(Each);
  }
  return Found;
}

[[gnu::noinline]] void Stream::joinBusyList(const StreamLock &) {
  IsOnBusyList = true;
  const std::lock_guard ListLock(Busy.Mutex);
  Busy.Listed.insert(this);
}

void Stream::leaveBusyList() {
  // If the lock is taken, the stream is about to be busy again.
  if (const StreamLock Lock(Mutex, std::try_to_lock); Lock && IsOnBusyList && isKnownIdle()) {
    IsOnBusyList = false;
    const std::lock_guard ListLock(Busy.Mutex);
    Busy.Listed.erase(this);
  }
}

Stream::Stream(Device &Dev, StreamId Id, Priority Level, KernelLogs &Logs, BusyStreams &Busy)
    : Dev(Dev), TheBackend(Dev.backend()), Logs(Logs), Busy(Busy), Id(Id), Level(Level) {}

Stream::~Stream() {
  Last = nullptr;
  delete KeptFailure.load();
  for (const MemoryBlock &Each : Scratch)
    Dev.memory().release(Each);
  if (RootCounter)
    Dev.memory().release(*RootCounter);
  if (Dev.hasLostDriver())
    return;
  Logs.close(TheBackend, Id);
  (void)TheBackend.destroyStream(Id);
}

void Stream::release(MarkerId Marker) {
  if (!Dev.hasLostDriver())
    TheBackend.release(Marker);
}

/// Lists the last unfinished dependency of `Next` on each other stream, with a marker for it.
[[gnu::noinline]] Status Stream::findForeignPoints(const Command &Next,
                                                   ForeignPoints &Found) const {
  SmallVector<Command *, 4> Latest;
  for (const Dependency &Each : Next.dependencies()) {
    assert(Each.On->isSettled() && "a stream never waits for the host");
    if (Each.On->stream() == this || Each.On->isKnownComplete())
      continue;
    Command **Known = std::ranges::find(Latest, Each.On->stream(), &Command::stream);
    if (Known == Latest.end())
      Latest.push_back(Each.On.get());
    else if ((*Known)->position() < Each.On->position())
      *Known = Each.On.get();
  }
  for (Command *Other : Latest) {
    const Result<CommandMarker> Marker = Other->stream()->markerOf(*Other);
    if (Marker.failed())
      return Marker.status();
    Found.push_back({Other->stream(), Other->position(), *Marker});
  }
  return Status::ok();
}

/// Whether someone may come to wait for `Last` and not for `Next`. That takes a marker between the
/// two, and now is the last chance to record one. The user may wait through the event, and a
/// buffer's next user may unless `Next` has itself become that buffer's latest user.
static bool needsOwnMarker(const Command &Last, const Command &Next) {
  if (Last.event().isHeld())
    return true;
  return Last.writesBuffer() &&
         std::ranges::none_of(Next.dependencies(), [&](const Dependency &Each) {
           return Each.On == &Last && Each.Why != Reason::QueueOrder;
         });
}

[[gnu::flatten]] Status Stream::issue(Command &Next) {
  // These come first, because no thread holds the locks of two streams.
  ForeignPoints Foreign;
  if (std::ranges::any_of(Next.dependencies(),
                          [this](const Dependency &Each) { return Each.On->stream() != this; }))
    if (Status Found = findForeignPoints(Next, Foreign); Found.failed())
      return Found;

  Ref<Command> Previous; // Is dropped after the lock.
  StreamLock Lock(Mutex);
  if (Last && !isKnownIdle() && needsOwnMarker(*Last, Next))
    if (Status Marked = mark(*Last, /*Timed=*/false, Lock); Marked.failed())
      return Marked;
  for (const ForeignPoint &Each : Foreign)
    if (Status Ordered = orderAfter(Each, Lock); Ordered.failed())
      return Ordered;

  // addWork may release the lock for a while, so the command gets its position only afterwards.
  Status Outcome = addWork(Next, Lock);
  append(Next, Previous, Lock);
  if (Profile *Times = Next.times();
      Times && Times->StartMarker != MarkerId{} && !Outcome.failed()) {
    Outcome = mark(Next, /*Timed=*/true, Lock);
    Times->EndMarker = Next.marker(Lock).Id;
  }
  return Outcome;
}

Status Stream::orderAfter(const ForeignPoint &Point, const StreamLock &) {
  if (LastFollowed.Owner == Point.Owner && LastFollowed.Marker.Position >= Point.Position)
    return Status::ok();
  Status Ordered = TheBackend.orderAfter(Id, Point.Marker.Id);
  if (!Ordered.failed())
    LastFollowed = Point;
  return Ordered;
}

void Stream::append(Command &Next, Ref<Command> &Previous, const StreamLock &Lock) {
  Execution &Run = Next.execution();
  assert(!Run.OnStream && "a command is issued once");
  Run.OnStream = this;
  Run.Position = Issued.load(std::memory_order_relaxed) + 1;
  Previous = std::exchange(Last, &Next);
  Issued.store(Run.Position, std::memory_order_release);
  if (!IsOnBusyList) [[unlikely]]
    joinBusyList(Lock);
}

[[gnu::noinline]] Status Stream::mark(Command &Placed, bool Timed, const StreamLock &Lock) {
  assert(Placed.stream() == this);
  CommandMarker &Marker = Placed.marker(Lock);
  if (Marker.Id != MarkerId{})
    return Status::ok();
  const Result<MarkerId> Recorded = TheBackend.record(Id, Timed);
  if (!Recorded.failed())
    Marker = {*Recorded, Issued.load(std::memory_order_relaxed)};
  return Recorded.status();
}

Result<CommandMarker> Stream::markerOf(Command &Placed) {
  const StreamLock Lock(Mutex);
  if (Status Marked = mark(Placed, /*Timed=*/false, Lock); Marked.failed())
    return Marked;
  return Placed.marker(Lock);
}

/// Releases the lock around whatever may take long: the program's code, and a blocking copy.
Status Stream::addWork(Command &Next, StreamLock &Lock) {
  Execution &Run = Next.execution();
  // Only work that the stream runs gets a start marker. Otherwise a thread reads the clock.
  if (Run.Times && Next.runner() == Runner::Stream) {
    const Result<MarkerId> Start = TheBackend.record(Id, /*Timed=*/true);
    if (Start.failed())
      return Start.status();
    Run.Times->StartMarker = *Start;
  }
  if (auto *Kernel = std::get_if<KernelWork>(&Run.Job))
    return launch(*Kernel, Lock);
  const auto *Custom = std::get_if<Ref<CustomWork>>(&Run.Job);
  if (!Custom && !blocksCaller(Run.Job, TheBackend.facts()))
    return addMemoryWork(Run.Job);

  Lock.unlock();
  CustomWorkDepth += Custom != nullptr;
  Status Added = Custom ? (*Custom)->addTo(*this) : addMemoryWork(Run.Job);
  CustomWorkDepth -= Custom != nullptr;
  Lock.lock();
  return Added;
}

bool Stream::isAddingCustomWork() { return CustomWorkDepth != 0; }

Status Stream::add(Work &Job) {
  assert(!blocksCaller(Job, TheBackend.facts()));
  const StreamLock Lock(Mutex);
  auto *Kernel = std::get_if<KernelWork>(&Job);
  return Kernel ? launch(*Kernel, Lock) : addMemoryWork(Job);
}

Status Stream::replay(GraphId Graph) {
  const StreamLock Lock(Mutex);
  return TheBackend.graphCapture()->replay(Id, Graph);
}

[[gnu::noinline]] Status Stream::addMemoryWork(const Work &Job) {
  if (const auto *Copies = std::get_if<CopyWork>(&Job)) {
    for (const Copy &Part : Copies->Parts)
      if (Status Added = TheBackend.copy(Id, Part); Added.failed())
        return Added;
  } else if (const auto *Fills = std::get_if<FillWork>(&Job)) {
    const std::span Pattern(Fills->Pattern.begin(), Fills->Pattern.size());
    for (const FillWork::Part &Part : Fills->Parts)
      if (Status Added = TheBackend.fill(Id, {Part.To, Part.Bytes, Pattern}); Added.failed())
        return Added;
    for (const Copy &Repeat : Fills->Repeats)
      if (Status Added = TheBackend.copy(Id, Repeat); Added.failed())
        return Added;
  } else if (const auto *Advice = std::get_if<Hint>(&Job)) {
    TheBackend.hint(Id, *Advice);
  }
  return Status::ok();
}

Status Stream::launch(KernelWork &Kernel, const StreamLock &Lock) {
  if (Kernel.ScratchOffset) {
    std::byte *const Stored = Kernel.Argument.data() + *Kernel.ScratchOffset;
    falx_scratch_slot Slot;
    std::memcpy(&Slot, Stored, sizeof Slot);
    if (Scratch.empty() || Scratch.back().Bytes < Slot.size)
      if (Status Grown = growScratch(Slot.size, Lock); Grown.failed())
        return Grown;
    Slot.data = Scratch.back().Memory;
    std::memcpy(Stored, &Slot, sizeof Slot);
  }
  if (Kernel.Kernel->Facts.Flags & format::UsesRootCounter)
    if (Status Given = passRootCounter(Kernel, Lock); Given.failed())
      return Given;
  Launch Work{Kernel.Kernel, Kernel.Kind, Kernel.Shape, Kernel.Argument, Kernel.SyncsGroups};
  // A variant may take more registers, and so leave room for fewer work-groups.
  if (KernelVariants *Variants = Work.Kernel->Variants; Variants && !Kernel.SyncsGroups)
    Work.Kernel = &Variants->choose(Work);
  if (Kernel.Kernel->Facts.Flags & format::UsesLog)
    return Logs.launch(TheBackend, Dev.id(), Id, Work, Kernel.LogBytes);
  return TheBackend.launch(Id, Work);
}

[[gnu::noinline]] Status Stream::growScratch(std::size_t Bytes, const StreamLock &) {
  // Doubling keeps the outgrown blocks, together, smaller than the one in use.
  const Result<MemoryBlock> Made = allocateCleared(
      std::max<std::size_t>(Bytes, Scratch.empty() ? 64 << 10 : 2 * Scratch.back().Bytes));
  if (!Made.failed())
    Scratch.push_back(*Made);
  return Made.status();
}

[[gnu::noinline]] Status Stream::passRootCounter(KernelWork &Kernel, const StreamLock &) {
  if (!RootCounter) {
    const Result<MemoryBlock> Made = allocateCleared(FALX_SCRATCH_HEADER);
    if (Made.failed())
      return Made.status();
    RootCounter = *Made;
  }
  std::memcpy(Kernel.Argument.last(format::AddressBytes).data(), &RootCounter->Memory,
              format::AddressBytes);
  return Status::ok();
}

Result<MemoryBlock> Stream::allocateCleared(std::size_t Bytes) {
  Result<MemoryBlock> Made = Dev.memory().allocate(FALX_USM_DEVICE, Bytes);
  if (Made.failed() && Dev.memory().trim())
    Made = Dev.memory().allocate(FALX_USM_DEVICE, Bytes);
  if (Made.failed())
    return Made;
  constexpr std::byte Zero[4] = {};
  Status Cleared =
      TheBackend.fill(Id, {{Made->Memory, FALX_USM_DEVICE, Dev.id()}, FALX_SCRATCH_HEADER, Zero});
  if (!Cleared.failed())
    return Made;
  Dev.memory().release(*Made);
  return Cleared;
}

Ref<Command> Stream::unfinishedTail() {
  if (isKnownIdle())
    return nullptr;
  const StreamLock Lock(Mutex);
  return Last;
}

void Stream::dropTail() {
  Ref<Command> Dropped;
  const StreamLock Lock(Mutex);
  std::swap(Dropped, Last);
}

Status Stream::notePassed(std::uint64_t Position, Status Outcome) {
  assert(Position <= Issued.load(std::memory_order_relaxed));
  if (KeptFailure.load(std::memory_order_relaxed)) [[unlikely]]
    if (const std::unique_ptr<Status> Kept{KeptFailure.exchange(nullptr)})
      Outcome = *Kept;
  // Memory is reused once its users count as complete, so a failed wait gets a second try.
  if (Outcome.failed())
    (void)TheBackend.synchronize(Id);
  // What a kernel printed appears before any thread can learn that it is complete.
  Logs.drain();
  std::uint64_t Known = Passed.load(std::memory_order_relaxed);
  while (Known < Position && !Passed.compare_exchange_weak(Known, Position)) {
  }
  return Outcome;
}

Result<bool> Stream::notePolled(std::uint64_t Position, Result<bool> Done) {
  if (Done.failed() || *Done)
    if (Status Outcome = notePassed(Position, Done.status()); Outcome.failed())
      return Outcome;
  return Done;
}

bool Stream::isIdle() {
  const std::uint64_t Position = Issued.load(std::memory_order_acquire);
  if (hasPassed(Position) || Dev.hasLostDriver())
    return true;
  if (KeptFailure.load())
    return false;
  const Result<bool> Idle = TheBackend.isIdle(Id);
  const Status Outcome =
      Idle.failed() || !*Idle ? Idle.status() : notePassed(Position, Status::ok());
  if (Outcome.failed())
    delete KeptFailure.exchange(new Status(Outcome));
  return !Outcome.failed() && *Idle;
}

Status Stream::awaitAll() {
  const std::uint64_t Position = Issued.load(std::memory_order_acquire);
  if (hasPassed(Position) || Dev.hasLostDriver())
    return Status::ok();
  return notePassed(Position, TheBackend.synchronize(Id));
}

Status Stream::await(Command &Placed) {
  const std::uint64_t Position = Placed.position();
  if (hasPassed(Position) || Dev.hasLostDriver())
    return Status::ok();
  if (endsAt(Position))
    return notePassed(Position, TheBackend.synchronize(Id));
  const Result<CommandMarker> Marker = markerOf(Placed);
  if (Marker.failed())
    return notePassed(Position, Marker.status());
  return notePassed(Marker->Position, TheBackend.wait(Marker->Id));
}

Result<bool> Stream::poll(Command &Placed) {
  const std::uint64_t Position = Placed.position();
  if (hasPassed(Position) || Dev.hasLostDriver())
    return true;
  if (endsAt(Position))
    return notePolled(Position, TheBackend.isIdle(Id));
  const Result<CommandMarker> Marker = markerOf(Placed);
  if (Marker.failed())
    return notePolled(Position, Marker.status());
  return notePolled(Marker->Position, TheBackend.hasFired(Marker->Id));
}

} // namespace falx
