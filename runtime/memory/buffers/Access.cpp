#include "runtime/memory/buffers/Access.h"

#include <cstring>
#include <ranges>

namespace falx {

/// Those of the task or native command that this thread is running.
static constinit thread_local const TaskAccessors *RunningAccessors = nullptr;

Access::Access(Buffer &Accessed, const falx_region &Region, std::uint32_t Flags)
    : Memory(&Accessed.storage()), Scope(Accessed.scope()), Region(Region), Flags(Flags) {}

Access::~Access() {
  if (Hold)
    Memory->scheduler().release(*Hold);
}

Use Access::useOn(Device *Dev) const {
  Use Whole = useOfRangeOn(Dev);
  Whole.KeepsContents |= Whole.Range.size() != Scope.size();
  Whole.Range = Scope;
  return Whole;
}

Use Access::useOfRangeOn(Device *Dev) const {
  const ByteRange Box = boundingRange(Region);
  const bool Writes = (Flags & FALX_ACCESS_WRITE) != 0;
  // The bytes between the rows of a box are not the accessor's to discard.
  const bool Discards = Writes && (Flags & FALX_ACCESS_NO_INIT) && Box.size() == volume(Region);
  return {.Memory = Memory.get(),
          .Scope = Scope,
          .Range = {Scope.Begin + Box.Begin, Scope.Begin + Box.End},
          .KeepsContents = !Discards,
          .Writes = Writes,
          .Dev = Dev && !Dev->backend().facts().UsesHostMemory ? Dev : nullptr};
}

Result<void *> Access::holdOnHost(Buffer &Accessed, const CallChain &MadeBy) {
  Use Wanted = useOn(nullptr);
  Result<Ref<Command>> Acquired = acquireOnHost(Wanted, MadeBy);
  if (Acquired.failed())
    return Acquired.status();
  Hold = std::move(*Acquired);
  HeldBuffer = &Accessed;
  return static_cast<void *>(Wanted.Data);
}

/// Tasks that run at the same time may have a read-only placeholder in different places.
[[gnu::noinline]] void *Access::chooseTaskData() const {
  if (RunningAccessors)
    for (const TaskAccessors::Binding &Each : std::views::reverse(RunningAccessors->Bindings))
      if (Each.Accessor == this)
        return Each.Data;
  // This is a thread that a task started. If that may be a task on the host, it may read the data.
  return HostTasks != 0 ? HostData : DeviceData;
}

void Access::updateUserData() const {
  const ByteRange Box = boundingRange(Region);
  const HostMemory &Host = Memory->hostMemory();
  Host.underUserMutex([&] {
    std::memcpy(Host.userData() + Scope.Begin + Box.Begin,
                static_cast<const std::byte *>(taskData()) + Box.Begin, Box.size());
  });
}

falx_error *TaskAccessors::call(TaskWork::Function Run, void *State) {
  for (const Binding &Each : Bindings) {
    Access &Accessor = *Each.Accessor;
    (Each.IsOnHost ? Accessor.HostData : Accessor.DeviceData) = Each.Data;
    Accessor.HostTasks += Each.IsOnHost;
  }
  const TaskAccessors *const Outer = std::exchange(RunningAccessors, this);
  falx_error *const Thrown = Run(State);
  RunningAccessors = Outer;
  for (const Binding &Each : Bindings)
    Each.Accessor->HostTasks -= Each.IsOnHost;
  return Thrown;
}

} // namespace falx
