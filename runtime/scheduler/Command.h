// A node of the command graph, and the event that stands for it.
//
// Several threads share a command, and each of its parts is safe for a different reason. The
// methods say which:
//   - Its identity and its dependencies never change once another thread can see it. Only a
//     DraftCommand sets them.
//   - `execution()` belongs to the one thread that is carrying the command out. What that thread
//     leaves there may be read by all once the command is settled.
//   - `parking()` asks for the scheduler's lock, and `marker()` for the lock of its stream.
//   - The rest is atomic.
#pragma once

#include "runtime/scheduler/Work.h"
#include "runtime/support/CallChain.h"
#include "runtime/support/Owned.h"
#include "runtime/support/ThreadCached.h"

#include <cassert>

struct falx_event : falx::Counted {
  falx_event() : Counted(0) {}
};

namespace falx {

class Command;
class Device;
class Queue;
class SchedulerLock;
class StreamLock;

enum class CommandKind : std::uint8_t {
  /// Only orders other commands.
  Empty,
  Kernel,
  Copy,
  Fill,
  Hint,
  HostTask,
  /// Lasts from a host accessor's construction to its destruction.
  HostAccess,
  /// Brings part of a buffer up to date in one place.
  Transfer,
  /// Stands between two commands of different contexts.
  Connect,
  /// These three have CustomWork.
  Native,
  Graph,
  /// A barrier that is timed, whatever its queue.
  ProfilingTag,
  /// Never runs. It stands for a node of a graph that is being recorded.
  Recorded
};

/// "kernel", "host task" and so on.
const char *kindName(CommandKind Kind);

/// What carries a command out.
enum class Runner : std::uint8_t {
  /// Whichever thread finds its dependencies settled puts it on a stream.
  Stream,
  /// A thread that may block waits for its dependencies, does the work and waits for that too.
  Host,
  /// The user, who holds a host accessor.
  User
};

/// The last three are the settled states. They are final, and dependents can go ahead.
enum class CommandState : std::uint8_t {
  /// No thread has taken it up yet.
  Ready,
  /// One thread is enqueueing it.
  Claimed,
  /// It is parked on a dependency, with a pool thread, or held by a host accessor.
  Blocked,
  /// It is on a stream.
  Enqueued,
  /// It was carried out on the host, or had nothing to do.
  Finished,
  /// Its dependencies are complete, and its work was not done.
  Failed
};

/// Why one command follows another, weakest first.
enum class Reason : std::uint8_t {
  /// An in-order queue or a barrier.
  QueueOrder,
  /// It must not overtake the other's use of a buffer.
  Conflict,
  /// It uses what the other made, so it fails if the other does.
  Result
};

struct Dependency {
  Ref<Command> On;
  Reason Why = Reason::Result;
};

/// The times of a command on a profiling queue, or in a trace.
struct Profile {
  std::uint64_t Submit = 0;
  /// A command that runs on the host has these two, and one on a stream has the two markers.
  std::uint64_t Start = 0, End = 0;
  MarkerId StartMarker{}, EndMarker{};
  /// If the command is the last of a graph's replay, the first one.
  Ref<Command> ReplayStart;
};

/// What is needed to carry a command out, and what comes of it.
struct Execution {
  Work Job;
  /// The falx_command's `owned`, which must outlive the work.
  Owned UserState;
  /// The first failure on the way to this command, shared by all that inherit it.
  Status Failure;
  /// How many of the dependencies, from the first, are known to be settled.
  std::uint32_t SettledDependencies = 0;
  /// The command's span in the trace. Until the command starts, the span of its submission.
  std::uint32_t Span = 0;
  std::unique_ptr<Profile> Times;
  /// The stream that took the work, if one did. A stream numbers its commands from 1.
  Stream *OnStream = nullptr;
  std::uint64_t Position = 0;
};

/// A marker that fires no earlier than a command ends. It is recorded only when something needs it,
/// so it may lie behind later commands of the stream.
struct CommandMarker {
  MarkerId Id{};
  /// That of the last command before the marker.
  std::uint64_t Position = 0;
};

/// Who waits for whom, among commands that are not settled.
struct Parking {
  /// The dependency on which the command is parked.
  Command *Blocker = nullptr;
  /// The commands that are parked on this one.
  std::vector<Ref<Command>> Parked;
};

/// Who holds a host accessor, for the message that a thread gets when it waits on its own.
struct AccessorHolder {
  pthread_t Thread{};
  CallChain MadeBy;
  std::size_t Bytes = 0;
  bool Writes = false;
};

/// What a CommandKind::Recorded stands for.
struct RecordedNode {
  std::uint64_t GraphSerial = 0;
  std::size_t Index = 0;
};

/// Numbers, from 1, the commands that could not be settled within their submission.
using Ticket = std::uint64_t;

/// The user's references to a command. They are counted apart from the graph's, because only a
/// command that the user can still ask about needs a marker of its own.
class Event final : public falx_event {
public:
  explicit Event(Command &Subject) : Subject(Subject) {}

  Command &command() const { return Subject; }
  bool isHeld() const { return isReferenced(); }
  /// A new reference, which keeps the command alive.
  Ref<Event> share();

private:
  friend class DraftCommand;
  void destroy() override;

  Command &Subject;
};

class Command final : public Counted, public ThreadCached<Command> {
public:
  // What never changes.

  CommandKind kind() const { return Kind; }
  Runner runner() const { return RunsOn; }
  /// Null for the commands that no queue waits for, such as transfers and host accessors.
  Queue *queue() const { return Q.get(); }
  /// Null if only the host is involved.
  Device *device() const { return Dev; }
  /// Context::serial, or 0 for none.
  std::uint64_t contextSerial() const { return ContextSerial; }
  bool writesBuffer() const { return WritesBuffer; }
  /// Null unless this is a host accessor's command.
  const AccessorHolder *holder() const { return Origin ? std::get_if<0>(&*Origin) : nullptr; }
  const RecordedNode &recordedNode() const { return std::get<RecordedNode>(*Origin); }
  Event &event() { return UserHandle; }
  const Event &event() const { return UserHandle; }

  /// The list is dropped once the command is settled and its event released, which is what frees
  /// finished commands. Any thread but the one that carries it out must hold the list to read it.
  const SmallVector<Dependency, 3> &dependencies() const { return Dependencies; }
  bool tryHoldDependencies();
  void releaseDependencies();

  // Its progress.

  CommandState state() const { return State.load(); }
  bool isSettled() const { return state() >= CommandState::Enqueued; }
  /// Asks no driver, so it may miss work that has only just ended.
  bool isKnownComplete() const;
  /// Whether it is complete and did not fail, so that an edge to it would change nothing.
  bool hasSucceeded() const;
  /// Whether user code may still keep the command from running.
  bool waitsOnUser() const { return MayWaitOnUser && !isSettled(); }
  /// Whether a host task's function has been entered.
  bool hasStarted() const { return HasStarted.load(std::memory_order_relaxed); }

  /// Makes the calling thread the one that carries the command out, unless it is no longer Ready.
  bool tryClaim();

  // For the thread that carries it out.

  Execution &execution() {
    assert(!isSettled() && "a settled command is read by other threads");
    return Run;
  }
  void setState(CommandState Next) {
    assert(!isSettled() && Next > CommandState::Claimed);
    State = Next;
  }
  void noteStarted() { HasStarted.store(true, std::memory_order_relaxed); }
  /// Zero if it has none. It is set under the scheduler's lock, so others may read it under that.
  Ticket ticket() const { return OwnTicket; }
  void setTicket(Ticket Given, const SchedulerLock &) { OwnTicket = Given; }

  // For that thread, and for any once the command is settled.

  const Status &failure() const { return Run.Failure; }
  Stream *stream() const { return Run.OnStream; }
  std::uint64_t position() const { return Run.Position; }
  std::uint32_t span() const { return Run.Span; }
  /// On a profiling queue, the submitter sets Submit and ReplayStart before it returns the event.
  Profile *times() const { return Run.Times.get(); }

  // Under a lock.

  Parking &parking(const SchedulerLock &) { return Parks; }
  /// Tells whoever settles the command to take the lock, and to wake what waits for it. The caller
  /// must look at the state again afterwards.
  void watch(const SchedulerLock &) { Watched = true; }
  bool isWatched() const { return Watched; }
  CommandMarker &marker(const StreamLock &) { return Marker; }

private:
  friend class DraftCommand;
  friend class Event;

  /// The part of DependencyHolds that the event returned by the submission has.
  static constexpr std::uint32_t EventHold = 1U << 31;

  Command(CommandKind Kind, Queue &Q);
  Command(CommandKind Kind, Device *Dev, std::uint64_t ContextSerial);
  ~Command() override;

  const CommandKind Kind;
  Runner RunsOn = Runner::Stream;
  bool MayWaitOnUser = false;
  bool WritesBuffer = false;
  const Ref<Queue> Q;
  Device *const Dev;
  const std::uint64_t ContextSerial;
  std::unique_ptr<const std::variant<AccessorHolder, RecordedNode>> Origin;
  SmallVector<Dependency, 3> Dependencies;

  Execution Run;
  Ticket OwnTicket = 0;
  Parking Parks;
  CommandMarker Marker;

  Atomic<CommandState> State{CommandState::Ready};
  std::atomic<bool> Watched{false}, HasStarted{false};
  /// One until the command is settled, one for each reader, and EventHold.
  Atomic<std::uint32_t> DependencyHolds{1};
  Event UserHandle{*this};
};

inline Command &unwrap(const falx_event *Handle) {
  return static_cast<const Event *>(Handle)->command();
}

inline bool isRecorded(const falx_event *Handle) {
  return unwrap(Handle).kind() == CommandKind::Recorded;
}

} // namespace falx
