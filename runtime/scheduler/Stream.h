// A back end's stream, and what is known about its progress.
#pragma once

#include "runtime/devices/Device.h"
#include "runtime/scheduler/Command.h"

#include <mutex>
#include <set>

namespace falx {

class KernelLogs;

/// Holds one stream's lock. A function that needs that lock takes one of these as proof.
class StreamLock : public std::unique_lock<std::mutex> {
  friend class Stream;
  using unique_lock::unique_lock;
};

/// The streams of one device that may have unfinished work, so that a search for such work need not
/// visit the rest. A stream adds itself when it takes a command.
class BusyStreams {
public:
  /// Those that are not known to be idle. The others are taken off the list.
  SmallVector<Stream *, 8> list();

private:
  friend class Stream;

  std::mutex Mutex;
  std::set<Stream *> Listed;
};

/// It lives as long as the runtime, and serves one queue after another.
class Stream {
public:
  Stream(Device &Dev, StreamId Id, Priority Level, KernelLogs &Logs, BusyStreams &Busy);
  /// The stream is idle.
  ~Stream();

  StreamId id() const { return Id; }
  Priority priority() const { return Level; }

  /// Adds the command's work, behind its dependencies, which are all settled. Even a failure may
  /// leave part of the work on the stream, and then the command has a position.
  Status issue(Command &Next);

  /// These two are for CustomWork::addTo.
  Status add(Work &Job);
  Status replay(GraphId Graph);
  /// Whether the calling thread is inside CustomWork::addTo, where it must wait for no command.
  static bool isAddingCustomWork();

  // These ask no driver.
  bool hasPassed(std::uint64_t Position) const {
    return Passed.load(std::memory_order_acquire) >= Position;
  }
  bool endsAt(std::uint64_t Position) const {
    return Issued.load(std::memory_order_acquire) == Position;
  }
  bool isKnownIdle() const { return hasPassed(Issued.load(std::memory_order_acquire)); }
  /// The last command, unless it is known to be complete.
  Ref<Command> unfinishedTail();
  /// Lets go of the last command. The stream is idle.
  void dropTail();

  /// Asks the driver. A failure counts as busy, and is left for whoever waits for the work.
  bool isIdle();
  /// After a failure of any of these three, the work in question counts as complete.
  Status await(Command &Placed);
  Status awaitAll();
  Result<bool> poll(Command &Placed);

  /// A marker behind one of this stream's commands. It lasts as long as the command.
  Result<CommandMarker> markerOf(Command &Placed);
  void release(MarkerId Marker);

private:
  friend class BusyStreams;

  /// A command of another stream that the next one must follow.
  struct ForeignPoint {
    const Stream *Owner = nullptr;
    std::uint64_t Position = 0;
    CommandMarker Marker;
  };

  using ForeignPoints = SmallVector<ForeignPoint, 4>;

  Status findForeignPoints(const Command &Next, ForeignPoints &Found) const;
  void joinBusyList(const StreamLock &Lock);
  void leaveBusyList();
  Status notePassed(std::uint64_t Position, Status Outcome);
  Result<bool> notePolled(std::uint64_t Position, Result<bool> Done);

  Status mark(Command &Placed, bool Timed, const StreamLock &Lock);
  Status orderAfter(const ForeignPoint &Point, const StreamLock &Lock);
  void append(Command &Next, Ref<Command> &Previous, const StreamLock &Lock);
  Status addWork(Command &Next, StreamLock &Lock);
  Status addMemoryWork(const Work &Job);
  Status launch(KernelWork &Kernel, const StreamLock &Lock);
  Status growScratch(std::size_t Bytes, const StreamLock &Lock);
  Status passRootCounter(KernelWork &Kernel, const StreamLock &Lock);
  /// Device memory whose first FALX_SCRATCH_HEADER bytes are zero for the stream's later work.
  Result<MemoryBlock> allocateCleared(std::size_t Bytes);

  Device &Dev;
  Backend &TheBackend;
  KernelLogs &Logs;
  BusyStreams &Busy;
  const StreamId Id;
  const Priority Level;
  /// The positions of the last command, and of the last that is known to be complete.
  Atomic<std::uint64_t> Issued{0}, Passed{0};

  /// Serializes the calls that add work, and guards the rest.
  std::mutex Mutex;
  Ref<Command> Last;
  bool IsOnBusyList = false;
  /// What the stream was last ordered after, so that the same wait is not added twice.
  ForeignPoint LastFollowed;
  /// The last block is in use. Kernels in flight may hold the smaller ones before it.
  std::vector<MemoryBlock> Scratch;
  /// What __falx_root_counter points to, once a kernel has needed it.
  std::optional<MemoryBlock> RootCounter;

  /// A back end may report a failure only once. This owns one that isIdle was told of.
  Atomic<Status *> KeptFailure{nullptr};
};

} // namespace falx
