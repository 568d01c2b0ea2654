#include "runtime/scheduler/Command.h"

#include "runtime/scheduler/Queue.h"
#include "runtime/scheduler/Stream.h"

namespace falx {

const char *kindName(CommandKind Kind) {
  static constexpr const char *Names[] = {
      "barrier",         "kernel",   "copy",    "fill",           "hint",  "host task",
      "host accessor",   "transfer", "connect", "native command", "graph", "profiling tag",
      "recorded command"};
  return Names[static_cast<unsigned>(Kind)];
}

Ref<Event> Event::share() {
  // All references to the event together hold one to the command.
  if (retainFirst())
    Subject.retain();
  return Ref<Event>::adopt(this);
}

void Event::destroy() {
  if (Subject.DependencyHolds.fetch_and(~Command::EventHold, std::memory_order_acq_rel) ==
      Command::EventHold)
    Subject.Dependencies.clear();
  Subject.release();
}

Command::Command(CommandKind Kind, Queue &Q)
    : Kind(Kind), Q(&Q), Dev(&Q.device()), ContextSerial(Q.context().serial()) {}

Command::Command(CommandKind Kind, Device *Dev, std::uint64_t ContextSerial)
    : Kind(Kind), Dev(Dev), ContextSerial(ContextSerial) {}

Command::~Command() {
  assert(Parks.Parked.empty() && !Parks.Blocker && "a parked command holds its blocker");
  // The profile's end marker is this same one.
  if (Marker.Id != MarkerId{})
    Run.OnStream->release(Marker.Id);
  if (Run.Times && Run.Times->StartMarker != MarkerId{})
    Run.OnStream->release(Run.Times->StartMarker);
}

bool Command::isKnownComplete() const {
  const CommandState Now = state();
  return Now == CommandState::Enqueued ? Run.OnStream->hasPassed(Run.Position)
                                       : Now > CommandState::Enqueued;
}

bool Command::hasSucceeded() const {
  const CommandState Now = state();
  return Now == CommandState::Enqueued ? Run.OnStream->hasPassed(Run.Position)
                                       : Now == CommandState::Finished;
}

bool Command::tryClaim() {
  CommandState Expected = CommandState::Ready;
  return state() == Expected && State.compare_exchange_strong(Expected, CommandState::Claimed);
}

bool Command::tryHoldDependencies() {
  std::uint32_t Holds = DependencyHolds.load(std::memory_order_relaxed);
  while (Holds != 0 && !DependencyHolds.compare_exchange_weak(Holds, Holds + 1)) {
  }
  return Holds != 0;
}

void Command::releaseDependencies() {
  const std::uint32_t Before = DependencyHolds.fetch_sub(1, std::memory_order_acq_rel);
  assert((Before & ~EventHold) != 0 && "released more often than held");
  if (Before == 1)
    Dependencies.clear();
}

} // namespace falx
