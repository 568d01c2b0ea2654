// The handle of an accessor, and the address that host code sees through it.
#pragma once

#include "runtime/memory/buffers/Buffer.h"

struct falx_access : falx::Counted {};

namespace falx {

/// An accessor and its copies. A placeholder may serve several commands at once.
class Access final : public falx_access, public ThreadCached<Access> {
public:
  Access(Buffer &Accessed, const falx_region &Region, std::uint32_t Flags);

  const falx_region &region() const { return Region; }
  /// What a command needs that uses the accessor on `Dev`, or on the host for null.
  /// That is all of the buffer even for a ranged accessor, whose pointer reaches all of it.
  Use useOn(Device *Dev) const;
  /// The same for an explicit copy or fill, which touches only the accessor's range.
  Use useOfRangeOn(Device *Dev) const;

  /// Makes this a host accessor. Returns the first byte of the buffer or sub-buffer.
  Result<void *> holdOnHost(Buffer &Accessed, const CallChain &MadeBy);

  /// Inside a host task or a native command that requires the accessor: the first byte of the
  /// buffer or sub-buffer, in the place where that command has it. A task asks for each element.
  void *taskData() const {
    return DeviceData.load(std::memory_order_relaxed) ? chooseTaskData()
                                                      : HostData.load(std::memory_order_relaxed);
  }
  /// In a task that requires the accessor on the host: copies its bytes to the user's memory.
  void updateUserData() const;

private:
  friend class TaskAccessors;

  ~Access() override;
  void *chooseTaskData() const;

  const Ref<Storage> Memory;
  const ByteRange Scope;
  const falx_region Region;
  const std::uint32_t Flags;

  /// The addresses that were last given to a task on the host, and to one on a device.
  std::atomic<void *> HostData{nullptr}, DeviceData{nullptr};
  /// How many tasks that have it on the host are running.
  std::atomic<unsigned> HostTasks{0};

  /// A host accessor keeps its buffer, and the command that holds others back.
  Ref<Buffer> HeldBuffer;
  Ref<Command> Hold;
};

inline Access &unwrap(falx_access *Handle) { return *static_cast<Access *>(Handle); }
inline const Access &unwrap(const falx_access *Handle) {
  return *static_cast<const Access *>(Handle);
}

/// The accessors that one host task or native command requires, and where it has their data.
class TaskAccessors final : public TaskWork::Caller {
public:
  void add(Access &Accessor, std::byte *Data, bool IsOnHost) {
    Bindings.push_back({&Accessor, Data, IsOnHost});
  }

  /// Calls `Run`, during which Access::taskData gives these addresses.
  falx_error *call(TaskWork::Function Run, void *State) override;

private:
  friend class Access;

  struct Binding {
    Ref<Access> Accessor;
    std::byte *Data = nullptr;
    bool IsOnHost = false;
  };

  std::vector<Binding> Bindings;
};

} // namespace falx
