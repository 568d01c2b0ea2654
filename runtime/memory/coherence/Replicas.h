// The copies of one buffer, and the transfers that keep them up to date.
// docs/internals/buffers.md explains the rules.
#pragma once

#include "runtime/memory/coherence/ValidRanges.h"
#include "runtime/memory/ordering/BufferOrder.h"

#include <list>

namespace falx {

/// The buffer's bytes in one place.
struct Replica {
  /// The host's is null until something needs it.
  std::byte *Data = nullptr;
  ValidRanges Valid = {};
  /// Null for host memory.
  Device *Dev = nullptr;
  std::uint64_t ContextSerial = 0;
  MemoryBlock Block = {};
  /// At exit a device's copy moves here, and the device becomes null.
  std::unique_ptr<std::byte[]> Rescued = {};
};

/// There is one on the host, and one for each device and context that has used the buffer. Changing
/// anything needs the scheduler's lock.
class Replicas {
public:
  /// `Order` is the buffer's. Transfers follow its writers.
  explicit Replicas(BufferOrder &Order) : Order(Order) {}

  Replica &onHost() { return OnHost; }
  const Replica &onHost() const { return OnHost; }
  std::list<Replica> &onDevices() { return OnDevices; }
  /// The host's for a null device. Null if there is none yet.
  Replica *find(const Device *Dev, std::uint64_t ContextSerial);
  /// `ReachesAll` says whether it can be copied directly to and from all the other devices' copies.
  void add(Replica OnDevice, bool ReachesAll, const SchedulerLock &Lock);

  /// Whether a command has been submitted that writes.
  bool isWritten() const { return Written; }
  /// Whether bytes get from one device to another by way of the host's copy.
  bool stagesThroughHost() const { return StagesThroughHost; }

  /// Adds transfers for the bytes of `Range` that are stale in `Target`, and makes `Reader` follow
  /// every transfer that brings some of them.
  void bringTo(Replica &Target, ByteRange Range, DraftCommand &Reader, SchedulerLock &Lock);
  /// A command writes `Range` in `Target`, so those bytes become stale everywhere else.
  void noteWrite(Replica &Target, ByteRange Range, SchedulerLock &Lock);

private:
  void refresh(Replica &Target, ByteRange Range, SchedulerLock &Lock);
  void takeFrom(Replica &Origin, Replica &Target, ByteRange Range, SchedulerLock &Lock);
  void transfer(Replica &Origin, Replica &Target, ByteRange Range, SchedulerLock &Lock);

  BufferOrder &Order;
  Replica OnHost;
  std::list<Replica> OnDevices;
  bool StagesThroughHost = false;
  bool Written = false;
};

} // namespace falx
