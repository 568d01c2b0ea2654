#include "runtime/memory/Buffer.h"

#include "runtime/memory/Region.h"
#include "runtime/scheduler/Submit.h"

#include <cstring>

namespace falx {

/// Blocks until `Wanted` is on the host. The result holds back conflicting commands until the
/// scheduler releases it.
static Result<Ref<Command>> acquireOnHost(Use &Wanted, const CallChain &MadeBy) {
  auto Hold = makeRef<Command>(CommandKind::HostAccess, nullptr, 0);
  Hold->RunsOn = Runner::User;
  Hold->MayWaitOnUser = true;
  Hold->State = CommandState::Blocked;
  Hold->HeldBy.reset(new Holder{pthread_self(), MadeBy, Wanted.Scope.size(), Wanted.Writes});
  Scheduler &Owner = Wanted.Memory->scheduler();
  if (Status Added = addToGraph(Owner, *Hold, {&Wanted, 1}, /*IsBarrier=*/false); Added.failed())
    return Added;
  if (const Status Acquired = Owner.acquire(*Hold); Acquired.failed())
    return Status(Acquired.code(), "cannot bring a buffer to the host: " + Acquired.message());
  return Hold;
}

Result<Ref<Buffer>> Buffer::create(Scheduler &Owner, const falx_buffer_spec &Spec) {
  auto Memory = makeRef<Storage>(Owner, Spec);
  if (Spec.flags & FALX_BUFFER_COPY_DATA)
    if (Status Copied = Memory->copyUserData(); Copied.failed())
      return Copied;
  const bool MayWrite = Memory->hostMemory().userData() && !(Spec.flags & FALX_BUFFER_CONST_DATA);
  return makeRef<Buffer>(std::move(Memory), MayWrite);
}

Buffer::Buffer(Ref<Storage> Memory, bool MayWriteUserData)
    : Memory(std::move(Memory)), Scope{0, this->Memory->size()}, ToUserData(MayWriteUserData) {
  announceWriteBack();
}

Buffer::Buffer(Buffer &Parent, ByteRange Scope)
    : Parent(&Parent), Memory(Parent.Memory), Scope(Scope) {}

void Buffer::announceWriteBack() {
  if (!Parent)
    Memory->setWriteBack(WriteBackEnabled && ToUserData, writesBack());
}

void Buffer::setFinalData(falx_final_data Destination) {
  Owned Replaced(Destination.owned);
  const std::lock_guard Lock(Mutex);
  std::swap(FinalData, Replaced);
  WriteFinalData = Destination.write;
  ToUserData = false;
  announceWriteBack();
}

void Buffer::setWriteBack(bool Enabled) {
  const std::lock_guard Lock(Mutex);
  WriteBackEnabled = Enabled;
  announceWriteBack();
}

Buffer::~Buffer() {
  // Commands may be using the user's memory, even if they only read it.
  if (!Parent && (Memory->hostMemory().userData() || writesBack()))
    Memory->awaitUsers();
  if (writesBack() && Memory->hasBeenWritten())
    if (const Status Written = writeBack(); Written.failed())
      Memory->report({Written.code(), "a buffer was not written back: " + Written.message()});
  if (!Parent)
    Memory->abandonUserData();
}

Status Buffer::writeBack() {
  Use Whole{Memory.get(), Scope, Scope};
  const Result<Ref<Command>> Hold = acquireOnHost(Whole, {});
  if (Hold.failed())
    return Hold.status();
  const HostMemory &Host = Memory->hostMemory();
  Host.underUserMutex([&] {
    if (WriteFinalData)
      WriteFinalData(FinalData.state(), Whole.Data, Scope.size());
    else if (Whole.Data != Host.userData())
      std::memcpy(Host.userData(), Whole.Data, Scope.size());
  });
  Memory->scheduler().release(**Hold);
  return Status::ok();
}

Access::Access(Buffer &Source, const falx_region &Region, std::uint32_t Flags)
    : Memory(&Source.storage()), Scope(Source.scope()), Region(Region), Flags(Flags) {}

Access::~Access() {
  if (Hold)
    Memory->scheduler().release(*Hold);
}

Use Access::useOn(Device *Where) const {
  const ByteRange Box = boundingRange(Region);
  const bool Writes = (Flags & FALX_ACCESS_WRITE) != 0;
  // The bytes between the rows of a box are not the accessor's to discard.
  const bool Discards = Writes && (Flags & FALX_ACCESS_NO_INIT) && Box.size() == volume(Region);
  return {
      Memory.get(), Scope,  {Scope.Begin + Box.Begin, Scope.Begin + Box.End},
      !Discards,    Writes, Where && !Where->backend().facts().UsesHostMemory ? Where : nullptr};
}

void Access::updateUserData() const {
  const ByteRange Box = boundingRange(Region);
  const HostMemory &Host = Memory->hostMemory();
  Host.underUserMutex([&] {
    std::memcpy(Host.userData() + Scope.Begin + Box.Begin,
                static_cast<const std::byte *>(TaskData.load()) + Box.Begin, Box.size());
  });
}

Result<void *> Access::holdOnHost(Buffer &Source, const CallChain &MadeBy) {
  Use Wanted = useOn(nullptr);
  Result<Ref<Command>> Acquired = acquireOnHost(Wanted, MadeBy);
  if (Acquired.failed())
    return Acquired.status();
  Hold = std::move(*Acquired);
  HeldBuffer = &Source;
  return static_cast<void *>(Wanted.Data);
}

} // namespace falx
