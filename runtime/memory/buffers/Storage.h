// The memory behind a buffer and its sub-buffers.
#pragma once

#include "runtime/memory/allocation/HostMemory.h"
#include "runtime/memory/coherence/Replicas.h"
#include "runtime/scheduler/Queue.h"

namespace falx {

class LiveStorage;

/// Joins a buffer's allocations, the order among its users, and its coherence. The scheduler's lock
/// guards what changes.
///
/// Buffers and accessors hold references, and commands do not. So when the last reference goes, the
/// object is not deleted until the commands that use it are complete.
class Storage final : public Counted {
public:
  Storage(Scheduler &Sched, LiveStorage &Live, const falx_buffer_spec &Spec);
  /// Finishes construction for FALX_BUFFER_COPY_DATA.
  Status copyUserData();

  Scheduler &scheduler() const { return Sched; }
  std::size_t size() const { return Size; }
  const HostMemory &hostMemory() const { return Host; }
  const BufferOrder &order() const { return Order; }

  // The steps by which a command becomes a user. addToGraph takes them.

  /// Whether the memory that the use needs is there. Fails if the data was the user's, and its
  /// buffer has been destroyed.
  Result<bool> hasMemoryFor(const Use &Wanted, const Command &User, const SchedulerLock &Lock);
  /// Makes one of the allocations that it lacks. The caller holds no lock.
  Status allocateFor(const Use &Wanted, const Command &User);
  /// Makes `User` follow the commands that it conflicts with and the transfers that it needs, and
  /// sets the use's address.
  void addEdges(Use &Wanted, DraftCommand &User, SchedulerLock &Lock);
  /// Makes `User` one of the latest users, once all its uses have their edges.
  void addUser(const Use &Wanted, DraftCommand &User, SchedulerLock &Lock);

  // For the buffer, which calls these with no lock held.

  /// Says where the buffer's destructor would now write back to.
  void setWriteBack(bool ToUserData, bool Anywhere);
  bool hasBeenWritten();
  /// Blocks until every command that uses the memory is complete.
  void awaitUsers();
  /// Makes a failure in the buffer's destructor an asynchronous error of the last queue to use it.
  void report(const Status &Failure);
  /// Whether commands work on a private copy of the user's memory, which the user shares under a
  /// mutex and expects to see updated.
  bool mirrorsUserData() const;
  /// The buffer is gone, so the memory that its user gave may be too.
  void abandonUserData();

  /// For the exit hook: if a write-back is due, moves the devices' copies to the host. It does not
  /// touch the user's memory, which a leaked buffer may have outlived. No command is running.
  void rescue();

private:
  enum class Missing { Nothing, HostMemory, BlankHostMemory, DeviceMemory };

  ~Storage() override;
  void destroy() override;
  Retirement::Users latestUsers();

  Missing missingFor(const Use &Wanted, const Command &User, const SchedulerLock &Lock);
  bool needsWritableHost(const Use &Wanted) const;
  bool isHostWritable() const;
  bool replacesUserData(const Use &Wanted) const;
  Result<bool> allocateOnce(const Use &Wanted, const Command &User);
  Status addHostMemory();
  Status addBlankHostMemory();
  Status addReplica(Device &Dev, std::uint64_t ContextSerial);
  Status rescue(Replica &OnDevice);

  Scheduler &Sched;
  LiveStorage &Live;
  const std::size_t Size, Alignment;
  const std::uint32_t Flags;

  /// Held while an allocation is made, so that each is made once. It comes before the scheduler's.
  std::mutex Growth;
  HostMemory Host;

  BufferOrder Order;
  Replicas Copies{Order};
  /// The buffer's own memory, while it holds nothing and waits for a use that replaces all the
  /// data.
  std::byte *Blank = nullptr;
  Ref<Queue> LastQueue;
  /// Whether the destructor will write back to the user's memory. If so, that memory may as well be
  /// the host's copy from the start.
  bool WritesBackToUserData = false;
  bool WritesBackAnywhere = false;
  /// Whether a command that writes to the host's copy has been submitted. If that copy is the
  /// user's memory it must stay so, even if the write-back is turned off later.
  bool HostCopyIsWritten = false;
  bool Abandoned = false;
};

} // namespace falx
