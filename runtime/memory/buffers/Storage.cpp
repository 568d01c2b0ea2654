#include "runtime/memory/buffers/Storage.h"

#include "runtime/memory/allocation/Allocate.h"
#include "runtime/memory/buffers/LiveStorage.h"

namespace falx {

Storage::Storage(Scheduler &Sched, LiveStorage &Live, const falx_buffer_spec &Spec)
    : Sched(Sched), Live(Live), Size(Spec.size),
      Alignment(std::max(Spec.alignment, BlockAlignment)), Flags(Spec.flags), Host(Spec) {
  if (!Spec.host_data)
    return;
  // Memory that is shared under a mutex is only ever copied, so the mutex is never held for long.
  if (!Spec.mutex.state || (Flags & FALX_BUFFER_USE_HOST_DATA))
    Copies.onHost().Data = Host.userData();
  SchedulerLock Lock(Sched);
  Copies.onHost().Valid.add({0, Size}, nullptr, Lock);
}

Status Storage::copyUserData() {
  Status Copied = Size != 0 && Host.userData() ? addHostMemory() : Status::ok();
  Host.forgetUserData();
  return Copied;
}

Storage::~Storage() {
  for (const Replica &Each : Copies.onDevices())
    if (Each.Dev)
      Each.Dev->memory().release(Each.Block);
}

Retirement::Users Storage::latestUsers() {
  Retirement::Users All;
  const SchedulerLock Lock(Sched);
  Order.readers(Lock).appendTo(All);
  Order.writers(Lock).appendTo(All);
  return All;
}

void Storage::destroy() {
  if (!Copies.onDevices().empty())
    Live.remove(*this);
  Sched.retirement().add(latestUsers(),
                         Owned({this, [](void *Self) { delete static_cast<Storage *>(Self); }}));
}

void Storage::awaitUsers() {
  const TraceScope Waiting(Sched.tracer(), "wait", "wait to destroy a buffer");
  for (const Ref<Command> &Each : latestUsers())
    Sched.awaitQuietly(*Each);
  Sched.afterWait();
}

void Storage::setWriteBack(bool ToUserData, bool Anywhere) {
  const SchedulerLock Lock(Sched);
  WritesBackToUserData = ToUserData;
  WritesBackAnywhere = Anywhere;
}

bool Storage::hasBeenWritten() {
  const SchedulerLock Lock(Sched);
  return Copies.isWritten();
}

void Storage::report(const Status &Failure) {
  if (LastQueue)
    LastQueue->report(Failure);
  else
    Sched.warn(Failure.message());
}

bool Storage::mirrorsUserData() const {
  return Host.hasUserMutex() && Host.userData() &&
         !(Flags & (FALX_BUFFER_CONST_DATA | FALX_BUFFER_USE_HOST_DATA));
}

void Storage::abandonUserData() {
  if (!Host.userData())
    return;
  {
    const SchedulerLock Lock(Sched);
    Abandoned = true;
  }
  Host.forgetUserData();
}

/// Whether the use, or a transfer that it needs, may write to the host's copy.
bool Storage::needsWritableHost(const Use &Wanted) const {
  return Wanted.Dev ? Copies.isWritten() && Copies.stagesThroughHost()
                    : Copies.isWritten() || Wanted.Writes;
}

/// The buffer's own memory always is. The user's is only if the user expects it to change.
bool Storage::isHostWritable() const {
  std::byte *const Data = Copies.onHost().Data;
  if (!Data || Data != Host.userData())
    return Data != nullptr;
  return !(Flags & FALX_BUFFER_CONST_DATA) &&
         (HostCopyIsWritten || WritesBackToUserData || (Flags & FALX_BUFFER_USE_HOST_DATA));
}

/// Whether the use needs a private copy of the user's memory, but none of what is in it.
bool Storage::replacesUserData(const Use &Wanted) const {
  return !Wanted.Dev && Wanted.IsOnlyUse && !Wanted.KeepsContents && Wanted.Range.size() == Size &&
         Copies.onHost().Data && !isHostWritable();
}

Storage::Missing Storage::missingFor(const Use &Wanted, const Command &User,
                                     const SchedulerLock &) {
  if (Size == 0)
    return Missing::Nothing;
  if (!Copies.find(Wanted.Dev, User.contextSerial()))
    return Missing::DeviceMemory;
  if (replacesUserData(Wanted))
    return Blank ? Missing::Nothing : Missing::BlankHostMemory;
  const Replica &OnHost = Copies.onHost();
  const bool ReadsHost = !Wanted.Dev || !OnHost.Valid.empty();
  if ((ReadsHost && !OnHost.Data) || (needsWritableHost(Wanted) && !isHostWritable()))
    return Missing::HostMemory;
  return Missing::Nothing;
}

Result<bool> Storage::hasMemoryFor(const Use &Wanted, const Command &User,
                                   const SchedulerLock &Lock) {
  if (Abandoned)
    return Status(FALX_ERRC_INVALID, "cannot use an accessor whose buffer, made over host memory, "
                                     "has been destroyed. Keep the buffer until after the submit.");
  return missingFor(Wanted, User, Lock) == Missing::Nothing;
}

Status Storage::allocateFor(const Use &Wanted, const Command &User) {
  // Making room waits for commands, so each attempt takes the lock for itself.
  const auto Attempt = [&] { return allocateOnce(Wanted, User); };
  return (Wanted.Dev ? withRoomMade(Sched, *Wanted.Dev, Attempt) : Attempt()).status();
}

/// Returns false if another thread has made the allocation meanwhile.
Result<bool> Storage::allocateOnce(const Use &Wanted, const Command &User) {
  const std::lock_guard Once(Growth);
  const Missing Needed = missingFor(Wanted, User, SchedulerLock(Sched));
  if (Needed == Missing::Nothing)
    return false;
  Status Added = Needed == Missing::HostMemory ? addHostMemory()
                 : Needed == Missing::BlankHostMemory
                     ? addBlankHostMemory()
                     : addReplica(*Wanted.Dev, User.contextSerial());
  return Added.failed() ? Added : Result<bool>(true);
}

/// If the host's copy was the user's memory, the commands that have that address go on reading it.
/// They find the same bytes there, since nothing has been allowed to write to it.
Status Storage::addHostMemory() {
  bool HasContents = false;
  {
    const SchedulerLock Lock(Sched);
    // Another thread's command may have taken the blank memory since this one was found to lack
    // any.
    if (std::byte *const Data = Copies.onHost().Data; Data && Data != Host.userData())
      return Status::ok();
    Blank = nullptr;
    HasContents = !Copies.onHost().Valid.empty();
  }
  const Result<std::byte *> Made = Host.allocate(HasContents ? Host.userData() : nullptr);
  if (Made.failed())
    return Made.status();
  const SchedulerLock Lock(Sched);
  Copies.onHost().Data = *Made;
  return Status::ok();
}

/// It becomes the host's copy only when the command joins the graph, so a refused submit loses
/// nothing.
Status Storage::addBlankHostMemory() {
  const Result<std::byte *> Made = Host.allocate(nullptr);
  if (Made.failed())
    return Made.status();
  const SchedulerLock Lock(Sched);
  Blank = *Made;
  return Status::ok();
}

static bool canCopyDirectly(Device &One, Device &Other) {
  Backend &TheBackend = One.backend();
  return &One == &Other ||
         (&TheBackend == &Other.backend() && TheBackend.enablePeerAccess(One.id(), Other.id()) &&
          TheBackend.enablePeerAccess(Other.id(), One.id()));
}

Status Storage::addReplica(Device &Dev, std::uint64_t ContextSerial) {
  const Result<AlignedBlock> Made = allocateAligned(Dev, FALX_USM_DEVICE, Size, Alignment);
  if (Made.failed())
    return Made.status();
  const bool ReachesAll = std::ranges::all_of(Copies.onDevices(), [&](const Replica &Each) {
    return !Each.Dev || canCopyDirectly(Dev, *Each.Dev);
  });
  Live.add(*this);
  Copies.add(
      {.Data = Made->Start, .Dev = &Dev, .ContextSerial = ContextSerial, .Block = Made->Block},
      ReachesAll, SchedulerLock(Sched));
  return Status::ok();
}

void Storage::addEdges(Use &Wanted, DraftCommand &User, SchedulerLock &Lock) {
  if (Size == 0)
    return;
  assert(Wanted.Scope.End <= Size && missingFor(Wanted, *User, Lock) == Missing::Nothing);
  Replica &Target = *Copies.find(Wanted.Dev, User->contextSerial());
  if (replacesUserData(Wanted))
    Target.Data = std::exchange(Blank, nullptr);
  Wanted.Data = Target.Data + Wanted.Scope.Begin;
  HostCopyIsWritten |= needsWritableHost(Wanted);
  Order.follow(User, Wanted, Lock);
  if (Wanted.KeepsContents)
    Copies.bringTo(Target, Wanted.Range, User, Lock);
}

void Storage::addUser(const Use &Wanted, DraftCommand &User, SchedulerLock &Lock) {
  if (Wanted.Scope.empty())
    return;
  if (User->queue() && LastQueue != User->queue())
    Lock.dropLater(std::exchange(LastQueue, User->queue()));
  Order.add(User, Wanted, Lock);
  if (Wanted.Writes)
    Copies.noteWrite(*Copies.find(Wanted.Dev, User->contextSerial()), Wanted.Range, Lock);
}

void Storage::rescue() {
  std::vector<Replica *> OnDevices;
  if (const SchedulerLock Lock(Sched); Copies.isWritten() && WritesBackAnywhere)
    for (Replica &Each : Copies.onDevices())
      if (Each.Dev)
        OnDevices.push_back(&Each);
  for (Replica *Each : OnDevices)
    if (const Status Saved = rescue(*Each); Saved.failed())
      Sched.warn("cannot save a buffer at exit: " + Saved.message());
}

Status Storage::rescue(Replica &OnDevice) {
  std::unique_ptr<std::byte[]> Saved(new (std::nothrow) std::byte[Size]);
  if (!Saved)
    return {FALX_ERRC_MEMORY_ALLOCATION, "the host lacks " + std::to_string(Size) + " bytes"};
  Device &Dev = *OnDevice.Dev;
  const Copy Whole{{Saved.get()}, {OnDevice.Data, FALX_USM_DEVICE, Dev.id()}, Size};
  if (Status Copied = Sched.copyNow(Dev, OnDevice.ContextSerial, Whole); Copied.failed())
    return Copied;
  {
    const SchedulerLock Lock(Sched, std::unique_lock(Growth));
    OnDevice.Data = Saved.get();
    OnDevice.Rescued = std::move(Saved);
    OnDevice.Dev = nullptr;
  }
  Dev.memory().release(OnDevice.Block);
  return Status::ok();
}

} // namespace falx
