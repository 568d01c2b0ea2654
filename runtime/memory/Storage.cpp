// A buffer's allocations and lifetime. Coherence.cpp has its ordering and transfers.
#include "runtime/memory/Storage.h"

#include "runtime/memory/Allocate.h"
#include "runtime/memory/LiveStorage.h"
#include "runtime/platform/Runtime.h"
#include "runtime/scheduler/Queue.h"
#include "runtime/trace/Tracer.h"

namespace falx {

Storage::Storage(Scheduler &Owner, const falx_buffer_spec &Spec)
    : Owner(Owner), Size(Spec.size), Alignment(std::max(Spec.alignment, BlockAlignment)),
      Flags(Spec.flags), Host(Spec) {
  if (!Spec.host_data)
    return;
  // Memory that is shared under a mutex is only ever copied, so the mutex is never held for long.
  if (!Spec.mutex.state || (Flags & FALX_BUFFER_USE_HOST_DATA))
    OnHost.Data = Host.userData();
  GraphEdit Edit(Owner);
  OnHost.Valid.add({0, Size}, nullptr, Edit);
}

Status Storage::copyUserData() {
  Status Copied = Size != 0 && Host.userData() ? addHostMemory() : Status::ok();
  Host.forgetUserData();
  return Copied;
}

Storage::~Storage() {
  for (const Replica &Each : OnDevices)
    if (Each.Where)
      Each.Where->memory().release(Each.Block);
}

Retirement::Users Storage::leaves() {
  Retirement::Users All;
  const GraphEdit Edit(Owner);
  for (const Leaves *Set : {&Readers, &Writers})
    for (const std::span<const Leaves::Leaf> Part : {Set->setAside(), Set->recent()})
      for (const Leaves::Leaf &Each : Part)
        All.push_back(Each.User);
  return All;
}

void Storage::destroy() {
  if (!OnDevices.empty())
    Owner.runtime().liveStorage().remove(*this);
  Owner.retirement().add(leaves(),
                         Owned({this, [](void *Self) { delete static_cast<Storage *>(Self); }}));
}

void Storage::awaitUsers() {
  const TraceScope Waiting(Owner.tracer(), "wait", "wait to destroy a buffer");
  for (const Ref<Command> &Each : leaves())
    Owner.awaitQuietly(*Each);
  Owner.afterWait();
}

void Storage::setWriteBack(bool ToUserData, bool Anywhere) {
  const GraphEdit Edit(Owner);
  WritesBackToUserData = ToUserData;
  WritesBackAnywhere = Anywhere;
}

bool Storage::hasBeenWritten() {
  const GraphEdit Edit(Owner);
  return Written;
}

void Storage::report(const Status &Failure) {
  if (LastQueue)
    LastQueue->report(Failure);
  else
    Owner.runtime().options().Warn(Failure.message());
}

bool Storage::mirrorsUserData() const {
  return Host.hasUserMutex() && Host.userData() &&
         !(Flags & (FALX_BUFFER_CONST_DATA | FALX_BUFFER_USE_HOST_DATA));
}

void Storage::abandonUserData() {
  if (!Host.userData())
    return;
  {
    const GraphEdit Edit(Owner);
    Abandoned = true;
  }
  Host.forgetUserData();
}

Storage::Replica *Storage::find(const Device *Where, std::uint64_t ContextSerial) {
  if (!Where)
    return &OnHost;
  for (Replica &Each : OnDevices)
    if (Each.Where == Where && Each.ContextSerial == ContextSerial)
      return &Each;
  return nullptr;
}

bool Storage::needsWritableHost(const Use &Wanted) const {
  return Wanted.Where ? Written && StagesThroughHost : Written || Wanted.Writes;
}

bool Storage::isHostWritable() const {
  if (!OnHost.Data || OnHost.Data != Host.userData())
    return OnHost.Data != nullptr;
  return !(Flags & FALX_BUFFER_CONST_DATA) &&
         (WritesInPlace || WritesBackToUserData || (Flags & FALX_BUFFER_USE_HOST_DATA));
}

Result<Storage::Lack> Storage::lack(const Use &Wanted, const Command &User, GraphEdit &) {
  if (Abandoned)
    return Status(FALX_ERRC_INVALID, "cannot use an accessor whose buffer, made over host memory, "
                                     "has been destroyed. Keep the buffer until after the submit.");
  if (Size == 0)
    return Lack::Nothing;
  if (!find(Wanted.Where, User.ContextSerial))
    return Lack::DeviceMemory;
  const bool ReadsHost = !Wanted.Where || !OnHost.Valid.pieces().empty();
  if ((ReadsHost && !OnHost.Data) || (needsWritableHost(Wanted) && !isHostWritable()))
    return Lack::HostMemory;
  return Lack::Nothing;
}

Status Storage::provide(const Use &Wanted, const Command &User) {
  const std::lock_guard Once(Growth);
  const Result<Lack> Lacking = [&] {
    GraphEdit Edit(Owner);
    return lack(Wanted, User, Edit);
  }();
  if (Lacking.failed() || *Lacking == Lack::Nothing)
    return Lacking.status();
  return *Lacking == Lack::HostMemory ? addHostMemory()
                                      : addReplica(*Wanted.Where, User.ContextSerial);
}

/// Commands that already read the user's memory go on doing so: nothing has written to it.
Status Storage::addHostMemory() {
  const bool HasContents = [&] {
    const GraphEdit Edit(Owner);
    return !OnHost.Valid.pieces().empty();
  }();
  const Result<std::byte *> Made = Host.allocate(HasContents ? Host.userData() : nullptr);
  if (Made.failed())
    return Made.status();
  const GraphEdit Edit(Owner);
  OnHost.Data = *Made;
  return Status::ok();
}

static bool canCopyDirectly(Device &One, Device &Other) {
  Backend &Driver = One.backend();
  return &One == &Other ||
         (&Driver == &Other.backend() && Driver.enablePeerAccess(One.id(), Other.id()) &&
          Driver.enablePeerAccess(Other.id(), One.id()));
}

Status Storage::addReplica(Device &Where, std::uint64_t ContextSerial) {
  const Result<AlignedBlock> Made = allocateAligned(Where, FALX_USM_DEVICE, Size, Alignment);
  if (Made.failed())
    return Made.status();

  const bool ReachesAll = std::ranges::all_of(OnDevices, [&](const Replica &Each) {
    return !Each.Where || canCopyDirectly(Where, *Each.Where);
  });
  Owner.runtime().liveStorage().add(*this);
  const GraphEdit Edit(Owner);
  OnDevices.push_back({Made->Start, {}, &Where, ContextSerial, Made->Block, {}});
  StagesThroughHost |= !ReachesAll;
  return Status::ok();
}

void Storage::rescue() {
  const std::lock_guard Once(Growth);
  if (GraphEdit Edit(Owner); !Written || !WritesBackAnywhere)
    return;
  for (Replica &Each : OnDevices)
    if (const Status Saved = rescue(Each); Saved.failed())
      Owner.runtime().options().Warn("cannot save a buffer at exit: " + Saved.message());
}

Status Storage::rescue(Replica &OnDevice) {
  if (!OnDevice.Where)
    return Status::ok();
  std::unique_ptr<std::byte[]> Saved(new (std::nothrow) std::byte[Size]);
  if (!Saved)
    return {FALX_ERRC_MEMORY_ALLOCATION, "the host lacks " + std::to_string(Size) + " bytes"};
  Device &Where = *OnDevice.Where;
  const Copy Whole{{Saved.get()}, {OnDevice.Data, FALX_USM_DEVICE, Where.id()}, Size};
  if (Status Copied = Owner.copyNow(Where, OnDevice.ContextSerial, Whole); Copied.failed())
    return Copied;
  {
    const GraphEdit Edit(Owner);
    OnDevice.Data = Saved.get();
    OnDevice.Rescued = std::move(Saved);
    OnDevice.Where = nullptr;
  }
  Where.memory().release(OnDevice.Block);
  return Status::ok();
}

} // namespace falx
