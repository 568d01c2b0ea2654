#include "runtime/memory/buffers/Buffer.h"

#include "runtime/memory/buffers/AddToGraph.h"

#include <cstring>

namespace falx {

Result<Ref<Command>> acquireOnHost(Use &Wanted, const CallChain &MadeBy) {
  DraftCommand Hold(CommandKind::HostAccess, nullptr, 0);
  Hold.runOn(Runner::User);
  Hold.markWaitsOnUser();
  Hold.startAs(CommandState::Blocked);
  Hold.setOrigin(AccessorHolder{pthread_self(), MadeBy, Wanted.Scope.size(), Wanted.Writes});
  Ref<Command> Held = Hold.share();
  Scheduler &Sched = Wanted.Memory->scheduler();
  if (Status Added = addToGraph(Sched, Hold, {&Wanted, 1}, /*IsBarrier=*/false); Added.failed())
    return Added;
  if (const Status Acquired = Sched.acquire(*Held); Acquired.failed())
    return Status(Acquired.code(), "cannot bring a buffer to the host: " + Acquired.message());
  return Held;
}

Result<Ref<Buffer>> Buffer::create(Scheduler &Sched, LiveStorage &Live,
                                   const falx_buffer_spec &Spec) {
  auto Memory = makeRef<Storage>(Sched, Live, Spec);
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

} // namespace falx
