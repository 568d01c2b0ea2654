// A back end's stream, and what is known about its progress.
#pragma once

#include "runtime/memory/MemoryPool.h"
#include "runtime/platform/Platform.h"
#include "runtime/scheduler/Command.h"

#include <mutex>

namespace falx {

class KernelLogs;

/// It lives as long as the runtime, and serves one queue after another.
class Stream {
public:
  Stream(Device &Where, StreamId Id, Priority Level);
  /// The stream is idle.
  ~Stream();

  StreamId id() const { return Id; }
  Priority priority() const { return Level; }

  /// Adds the command's work, behind its dependencies, which are all settled. Even a failure may
  /// leave part of the work on the stream, and then the command has a placement.
  Status issue(Command &Next);

  /// These two serve CustomWork::addTo.
  Status add(Work &Job);
  Status replay(GraphId Graph);

  bool hasPassed(std::uint64_t Position) const {
    return Passed.load(std::memory_order_acquire) >= Position;
  }
  bool endsAt(std::uint64_t Position) const {
    return Issued.load(std::memory_order_acquire) == Position;
  }
  bool isKnownIdle() const { return hasPassed(Issued.load(std::memory_order_acquire)); }
  /// The last command, unless it is known to be complete.
  Ref<Command> unfinishedTail();

  /// After a failure of any of these four, the work in question counts as complete.
  Status await(Command &Placed);
  Status awaitAll();
  Result<bool> poll(Command &Placed);
  Result<bool> pollAll();

  /// The command's place, with a marker that lasts as long as the command.
  Result<Placement> marked(Command &Placed);
  void release(MarkerId Marker);

private:
  Status notePassed(std::uint64_t Position, Status Outcome);
  Result<bool> notePolled(std::uint64_t Position, Result<bool> Done);

  // These need the lock.
  Status mark(Command &Placed, bool Timed);
  Status addWork(Command &Next, std::unique_lock<std::mutex> &Lock);
  Status addJob(Work &Job);
  Status launch(KernelWork &Kernel);
  Status growScratch(std::size_t Bytes);

  Device &Where;
  Backend &Driver;
  KernelLogs &Logs;
  const StreamId Id;
  const Priority Level;
  /// The positions of the last command, and of the last that is known to be complete.
  std::atomic<std::uint64_t> Issued{0}, Passed{0};

  /// Serializes the calls that add work, and guards the rest.
  std::mutex Mutex;
  Ref<Command> Last;
  /// The latest place in another stream that this one is ordered after.
  Placement Followed;
  /// The last block is in use. Kernels in flight may hold the smaller ones before it.
  std::vector<MemoryBlock> Scratch;
};

} // namespace falx
