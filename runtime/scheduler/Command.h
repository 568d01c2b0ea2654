// A node of the command graph, and the event that stands for it.
#pragma once

#include "runtime/scheduler/Work.h"
#include "runtime/support/CallChain.h"
#include "runtime/support/Owned.h"
#include "runtime/support/Recycled.h"

#include <list>

struct falx_event : falx::Counted {
  falx_event() : Counted(0) {}
};

namespace falx {

class Command;
class Device;
class Queue;
class Stream;

enum class CommandKind : std::uint8_t {
  Empty,
  Kernel,
  Copy,
  Fill,
  Hint,
  HostTask,
  /// Held from a host accessor's construction to its destruction.
  HostAccess,
  /// Brings part of a buffer up to date in one place.
  Transfer,
  /// Stands between two commands of different contexts.
  Connect,
  /// These two have CustomWork.
  Native,
  Graph,
  /// Never runs: the event of a command that a graph recorded. Its ContextSerial is the graph's,
  /// and its position is its node's index there.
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

enum class CommandState : std::uint8_t {
  /// No thread has taken it up yet.
  Ready,
  /// One thread is enqueueing it.
  Claimed,
  /// It is parked on a dependency, with a pool thread, or held by a host accessor.
  Blocked,
  /// On a stream. From here on the command is settled: its state does not change again, and
  /// dependents can go ahead.
  Enqueued,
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

/// The times of a command on a profiling queue, or in a trace. Its markers, if it has them, stand
/// in for the last two.
struct Profile {
  std::uint64_t Submit = 0, Start = 0, End = 0;
  MarkerId StartMarker{}, EndMarker{};
  /// If the command ends a graph's replay, the one that started it.
  Ref<Command> First;
};

/// Where a command is in a stream.
struct Placement {
  Stream *Lane = nullptr;
  /// A stream numbers its commands from 1.
  std::uint64_t Position = 0;
  /// Recorded when needed, so perhaps after later commands. The stream's lock guards these two.
  MarkerId Marker{};
  std::uint64_t MarkerPosition = 0;
};

/// The scheduler's lock guards all of this.
struct Waiting {
  /// The dependency on which the command is parked.
  Command *Blocker = nullptr;
  /// The commands that are parked on this one.
  std::vector<Ref<Command>> Parked;
  /// Orders the commands that stayed unsettled when first enqueued. Zero for the others.
  std::uint64_t Ticket = 0;
  std::list<Command *>::iterator InQueue;
};

/// Who holds a host accessor, for the message that a thread gets when it waits on its own.
struct Holder {
  pthread_t Thread{};
  CallChain MadeBy;
  std::size_t Bytes = 0;
  bool Writes = false;
};

/// The user's references to a command. They are counted apart from the graph's, because only a
/// command that the user can still ask about needs a marker of its own.
class Event final : public falx_event {
public:
  explicit Event(Command &Subject) : Subject(Subject) {}

  Command &command() const { return Subject; }
  bool isHeld() const { return isReferenced(); }
  /// A new reference, which keeps the command alive.
  Ref<Event> share();
  /// The first one, taken before the command is published. It also keeps the dependencies.
  Ref<Event> open();

private:
  void destroy() override;

  Command &Subject;
  std::atomic<bool> HoldsDependencies{false};
};

/// A command is published once another thread can reach it, through a queue, a buffer or its event.
class Command final : public Counted, public Recycled<Command> {
public:
  /// A command of the user's.
  Command(CommandKind Kind, Queue &Source);
  /// One that no queue waits for. Context 0 is none.
  Command(CommandKind Kind, Device *Where, std::uint64_t ContextSerial);

  CommandState state() const { return State.load(); }
  bool isSettled() const { return state() >= CommandState::Enqueued; }
  /// Asks no driver, so it may miss work that has only just ended.
  bool isKnownComplete() const;
  /// Whether user code may still keep the command from running.
  bool waitsOnUser() const { return MayWaitOnUser && !isSettled(); }
  /// Whether it is complete, and leaves a dependent nothing to learn.
  bool isSpent() const { return state() != CommandState::Failed && isKnownComplete(); }

  /// Only before the command is published.
  void addDependency(Ref<Command> On, Reason Why);
  /// The list is dropped once the command is settled and its event released, which is what frees
  /// finished commands. Any thread but the claimant must hold the list to read it.
  const SmallVector<Dependency, 3> &dependencies() const { return Dependencies; }
  bool tryHoldDependencies();
  void releaseDependencies();

  // Fixed once the command is published.
  const CommandKind Kind;
  Runner RunsOn = Runner::Stream;
  bool MayWaitOnUser = false;
  bool WritesBuffer = false;
  const Ref<Queue> Source;
  Device *const Where;
  const std::uint64_t ContextSerial;
  std::unique_ptr<Holder> HeldBy;

  // The claimant's, and then the pool thread's. Others read them once the command is settled.
  Work Job;
  /// The falx_command's `owned`.
  Owned Attachment;
  /// The first failure on the way to this command, shared by all that inherit it.
  Status Failure;
  /// How many dependencies are known to be settled.
  std::uint32_t Cursor = 0;
  /// The trace's span for the command, and before it starts that for its submission.
  std::uint32_t Traced = 0;
  std::unique_ptr<Profile> Times;
  Placement Place;

  std::atomic<CommandState> State{CommandState::Ready};
  /// Set, under the scheduler's lock, before a command parks or a thread sleeps on this one.
  std::atomic<bool> Watched{false};
  /// Whether a host task has been entered.
  std::atomic<bool> HasStarted{false};
  Waiting Waits;
  Event Handle{*this};

private:
  friend class Event;
  ~Command() override;

  SmallVector<Dependency, 3> Dependencies;
  /// One until the command is settled, and one for each reader.
  std::atomic<std::uint32_t> DependencyHolds{1};
};

inline Command &unwrap(const falx_event *Handle) {
  return static_cast<const Event *>(Handle)->command();
}

inline bool isRecorded(const falx_event *Handle) {
  return unwrap(Handle).Kind == CommandKind::Recorded;
}

} // namespace falx
