// A command while it is being made.
#pragma once

#include "runtime/scheduler/Command.h"

namespace falx {

/// Makes a command, holds it, and is the only way to set what must never change afterwards.
///
/// The command is published when the locks are released under which a queue or a buffer took it in.
/// From then on other threads can reach it, and the methods that change it must not be called.
class DraftCommand {
public:
  /// A command of the user's.
  DraftCommand(CommandKind Kind, Queue &Q) : Subject(*new Command(Kind, Q)) {}
  /// One that no queue waits for.
  DraftCommand(CommandKind Kind, Device *Dev, std::uint64_t ContextSerial)
      : Subject(*new Command(Kind, Dev, ContextSerial)) {}
  DraftCommand(const DraftCommand &) = delete;

  Command &operator*() const { return Subject; }
  Command *operator->() const { return &Subject; }

  /// A command starts as Ready, for the first thread that needs it to claim.
  void startAs(CommandState State) { Subject.State.store(State, std::memory_order_relaxed); }
  void runOn(Runner Chosen) { Subject.RunsOn = Chosen; }
  /// Says that user code decides when the command ends. Its dependents inherit that.
  void markWaitsOnUser() { Subject.MayWaitOnUser = true; }
  void markWritesBuffer() { Subject.WritesBuffer = true; }
  void setOrigin(const std::variant<AccessorHolder, RecordedNode> &Origin) {
    Subject.Origin = std::make_unique<std::variant<AccessorHolder, RecordedNode>>(Origin);
  }

  /// Adds the edge as it is. For a command that may be of another context, see `follow`.
  void addDependency(Ref<Command> On, Reason Why);
  /// Makes the command follow `Earlier`: directly if its stream can wait for that one's, and else
  /// through a new connect command, which is returned.
  Command *follow(Command &Earlier, Reason Why);

  /// A further reference. It costs no atomic instruction, as no other thread has the command yet.
  Ref<Command> share() {
    Subject.retainUnpublished();
    return Ref<Command>::adopt(&Subject);
  }

  /// Gives the command an event for the user, which also keeps the list of dependencies.
  void openEvent();
  /// Hands that event over, along with this draft's hold on the command.
  falx_event *takeEvent() {
    assert(Hold.get() == &Subject.UserHandle);
    return static_cast<falx_event *>(Hold.take());
  }

private:
  Command &Subject;
  /// The command's first reference, or the event that has taken it over.
  Ref<Counted> Hold = Ref<Counted>::adopt(&Subject);
};

} // namespace falx
