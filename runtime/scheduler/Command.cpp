#include "runtime/scheduler/Command.h"

#include "runtime/scheduler/Queue.h"
#include "runtime/scheduler/Stream.h"

#include <algorithm>

namespace falx {

const char *kindName(CommandKind Kind) {
  static constexpr const char *Names[] = {
      "barrier",       "kernel",   "copy",    "fill",           "hint",  "host task",
      "host accessor", "transfer", "connect", "native command", "graph", "recorded command"};
  return Names[static_cast<unsigned>(Kind)];
}

Ref<Event> Event::share() {
  if (retainFirst())
    Subject.retain();
  return Ref<Event>::adopt(this);
}

Ref<Event> Event::open() {
  Subject.DependencyHolds.store(2, std::memory_order_relaxed);
  HoldsDependencies.store(true, std::memory_order_relaxed);
  retainUnpublished();
  Subject.retainUnpublished();
  return Ref<Event>::adopt(this);
}

void Event::destroy() {
  if (HoldsDependencies.exchange(false, std::memory_order_relaxed))
    Subject.releaseDependencies();
  Subject.release();
}

Command::Command(CommandKind Kind, Queue &Source)
    : Kind(Kind), Source(&Source), Where(&Source.device()),
      ContextSerial(Source.context().serial()) {}

Command::Command(CommandKind Kind, Device *Where, std::uint64_t ContextSerial)
    : Kind(Kind), Where(Where), ContextSerial(ContextSerial) {}

Command::~Command() {
  if (Place.Marker != MarkerId{})
    Place.Lane->release(Place.Marker);
  // The end marker is the placement's.
  if (Times && Times->StartMarker != MarkerId{})
    Place.Lane->release(Times->StartMarker);
}

bool Command::isKnownComplete() const {
  const CommandState Now = state();
  return Now == CommandState::Enqueued ? Place.Lane->hasPassed(Place.Position)
                                       : Now > CommandState::Enqueued;
}

void Command::addDependency(Ref<Command> On, Reason Why) {
  // A repeated edge is only waste, so the search for one stays short.
  constexpr std::size_t Recent = 16;
  const std::size_t Count = Dependencies.size();
  for (std::size_t Index = Count - std::min(Count, Recent); Index < Count; ++Index) {
    if (Dependency &Known = Dependencies[Index]; Known.On == On.get()) {
      Known.Why = std::max(Known.Why, Why);
      return;
    }
  }
  MayWaitOnUser |= On->waitsOnUser();
  Dependencies.push_back({std::move(On), Why});
}

bool Command::tryHoldDependencies() {
  std::uint32_t Holds = DependencyHolds.load(std::memory_order_relaxed);
  while (Holds != 0 && !DependencyHolds.compare_exchange_weak(Holds, Holds + 1)) {
  }
  return Holds != 0;
}

void Command::releaseDependencies() {
  if (DependencyHolds.fetch_sub(1, std::memory_order_acq_rel) == 1)
    Dependencies.clear();
}

} // namespace falx
