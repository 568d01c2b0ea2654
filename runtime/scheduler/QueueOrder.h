// The order that a queue itself puts among its commands.
#pragma once

#include "runtime/scheduler/DraftCommand.h"

namespace falx {

/// In an in-order queue each command follows the one before. In any other, each follows the latest
/// barrier. A running queue has one of these, and so does each queue of a graph that is recorded.
class QueueOrder {
public:
  /// With `KeepsEdges`, a command gets an edge even to one that is complete.
  QueueOrder(bool IsInOrder, bool KeepsEdges) : IsInOrder(IsInOrder), KeepsEdges(KeepsEdges) {}

  /// Whether the command is a barrier that must also follow all that the queue has not finished.
  /// The caller adds those edges, as only it knows what is unfinished.
  bool joinsAll(const falx_command &Given) const {
    return Given.kind == FALX_COMMAND_BARRIER && Given.dependency_count == 0 && !IsInOrder;
  }

  /// Puts `Next` in its place. The result is a reference that is no longer needed, which the caller
  /// drops once it holds no lock.
  [[nodiscard]] Ref<Command> append(DraftCommand &Next, bool IsBarrier) {
    Ref<Command> Previous = IsInOrder || IsBarrier ? std::exchange(Gate, Next.share()) : Gate;
    if (!Previous || (!KeepsEdges && Previous->isKnownComplete()))
      return Previous;
    Next.addDependency(std::move(Previous), Reason::QueueOrder);
    return nullptr;
  }

  /// The command that all later ones follow, or null.
  Command *gate() const { return Gate.get(); }
  /// No command will be appended any more.
  void close() { Gate = nullptr; }

private:
  const bool IsInOrder, KeepsEdges;
  Ref<Command> Gate;
};

} // namespace falx
