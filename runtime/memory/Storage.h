// The memory behind a buffer and its sub-buffers, and the order among its users.
#pragma once

#include "runtime/memory/HostMemory.h"
#include "runtime/memory/Leaves.h"
#include "runtime/memory/ValidRanges.h"
#include "runtime/platform/Context.h"

#include <list>

namespace falx {

class Storage;

/// What one command needs of one buffer.
struct Use {
  Storage *Memory = nullptr;
  /// The whole buffer or sub-buffer. SYCL orders commands by it, even for a ranged accessor.
  ByteRange Scope;
  /// The bytes that may be touched, and so may have to move.
  ByteRange Range;
  bool KeepsContents = true;
  bool Writes = false;
  /// Null for the host, and for a device that works in the host's memory.
  Device *Where = nullptr;
  /// Set by Storage::order: the first byte of Scope in that place.
  std::byte *Data = nullptr;
};

/// Buffers and accessors hold references, and commands do not: once the last has gone, the memory
/// stays until all leaves are complete. The scheduler's lock guards what changes.
class Storage final : public Counted {
public:
  /// The memory that a use lacks. It is allocated with the lock released.
  enum class Lack { Nothing, HostMemory, DeviceMemory };

  Storage(Scheduler &Owner, const falx_buffer_spec &Spec);
  /// Finishes construction for FALX_BUFFER_COPY_DATA.
  Status copyUserData();

  Scheduler &scheduler() const { return Owner; }
  std::size_t size() const { return Size; }

  /// Fails if the data was the user's, and its buffer has been destroyed.
  Result<Lack> lack(const Use &Wanted, const Command &User, GraphEdit &Edit);
  Status provide(const Use &Wanted, const Command &User);
  /// Makes `User` follow the commands that it conflicts with and the transfers that it needs.
  void order(Use &Wanted, Command &User, GraphEdit &Edit);
  /// Makes `User` a leaf, once all its uses are ordered.
  void commit(const Use &Wanted, Command &User, GraphEdit &Edit);

  /// These serve the buffer, and are called with no lock held.
  void setWriteBack(bool ToUserData, bool Anywhere);
  bool hasBeenWritten();
  /// Blocks until every command that uses the memory is complete.
  void awaitUsers();
  /// Where a failure in the buffer's destructor goes.
  void report(const Status &Failure);
  const HostMemory &hostMemory() const { return Host; }
  /// Whether the user's memory is writable, but only ever copied to, under the user's mutex.
  bool mirrorsUserData() const;
  /// The buffer is gone, so the memory that its user gave may be too.
  void abandonUserData();

  /// If a write-back is due, moves the devices' copies to the host. It does not touch the user's
  /// memory, which a leaked buffer may have outlived. No command is running.
  void rescue();

private:
  friend class GraphView;

  /// The buffer's bytes in one place.
  struct Replica {
    std::byte *Data = nullptr;
    ValidRanges Valid;
    /// Null for host memory.
    Device *Where = nullptr;
    std::uint64_t ContextSerial = 0;
    MemoryBlock Block;
    std::unique_ptr<std::byte[]> Rescued;
  };

  ~Storage() override;
  void destroy() override;
  Retirement::Users leaves();

  Replica *find(const Device *Where, std::uint64_t ContextSerial);
  bool needsWritableHost(const Use &Wanted) const;
  bool isHostWritable() const;
  Status addHostMemory();
  Status addReplica(Device &Where, std::uint64_t ContextSerial);
  Status rescue(Replica &OnDevice);

  void refresh(Replica &Target, ByteRange Range, GraphEdit &Edit);
  void transfer(Replica &Target, Replica &Origin, ByteRange Range, GraphEdit &Edit);

  Scheduler &Owner;
  const std::size_t Size, Alignment;
  const std::uint32_t Flags;

  /// Makes each allocation happen once. It is taken before any lock of the scheduler's.
  std::mutex Growth;
  HostMemory Host;

  Replica OnHost;
  std::list<Replica> OnDevices;
  Leaves Readers, Writers;
  Ref<Queue> LastQueue;
  /// Whether two of the devices cannot reach each other's memory.
  bool StagesThroughHost = false;
  bool Written = false;
  /// Whether results are to end up in the user's memory, which can then hold them all along.
  bool WritesBackToUserData = false;
  bool WritesBackAnywhere = false;
  /// Once the user's memory has been written it stays in use, whatever the final data becomes.
  bool WritesInPlace = false;
  bool Abandoned = false;
};

} // namespace falx
