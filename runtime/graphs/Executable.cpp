#include "runtime/graphs/Executable.h"

namespace falx {

Status Executable::assign(Nodes All) {
  auto Made = std::make_unique<Plan>();
  for (std::size_t End = 0; End < All.size();) {
    const std::size_t First = End++;
    RecordedCommand &Leader = *All[First].Recorded;
    if (Leader.onlyOrders())
      continue;
    if (Leader.route() == RecordedCommand::Route::Submitted) {
      Made->Pieces.emplace_back(&Leader);
      continue;
    }
    while (End < All.size() &&
           (All[End].Recorded->onlyOrders() || All[End].Recorded->route() == Leader.route()))
      ++End;
    Batch &Run = Made->Batches.emplace_back(Target, All, First, End);
    if (Status Prepared = Run.prepare(); Prepared.failed())
      return Prepared;
    Made->Pieces.emplace_back(&Run);
  }
  Made->All = std::move(All);

  std::unique_lock Lock(Mutex);
  Current.swap(Made);
  Ref<Command> LastUser = Last;
  Lock.unlock();
  retire(std::move(Made), std::move(LastUser));
  return Status::ok();
}

void Executable::retire(std::unique_ptr<Plan> Old, Ref<Command> LastUser) {
  if (!Old || !LastUser)
    return;
  Retirement::Users After;
  After.push_back(std::move(LastUser));
  Target.TheSubmitter.scheduler().retirement().add(
      std::move(After),
      Owned({Old.release(), [](void *Unused) { delete static_cast<Plan *>(Unused); }}));
}

Nodes Executable::nodes() {
  const std::lock_guard Lock(Mutex);
  return Current->All;
}

namespace {

/// Submits commands so that each follows the one before.
class Chain {
public:
  /// The first command follows the dependencies of `Given`, and `Earlier` unless that is null.
  Chain(const falx_command &Given, Command *Earlier) {
    for (falx_event *Each : std::span(Given.dependencies, Given.dependency_count))
      After.push_back(Each);
    if (Earlier && !Earlier->isKnownComplete())
      After.push_back(&Earlier->event());
  }

  /// `Submit` is given the events to follow, and where to put its own.
  template <typename Function> Status add(const Function &Submit) {
    // Only the last event stays held, since a held event costs a marker. `Last` keeps the object.
    LastEvent = nullptr;
    falx_event *Made = nullptr;
    if (Status Outcome = Submit({After.begin(), After.size()}, &Made); Outcome.failed())
      return Outcome;
    LastEvent = Ref<falx_event>::adopt(Made);
    Last = &unwrap(Made);
    if (!First)
      First = Last;
    After.clear();
    After.push_back(Made);
    return Status::ok();
  }

  Ref<Command> First, Last;
  Ref<falx_event> LastEvent;

private:
  SmallVector<falx_event *, 8> After;
};

} // namespace

Status Executable::replay(Queue &Q, const falx_command &Given, falx_event **Handle) {
  using Events = std::span<falx_event *const>;
  Status Outcome = Target.check(Q.context(), Q.device(), "cannot replay a graph on this queue");
  if (Outcome.failed())
    return Outcome;
  // These two are dropped after the lock.
  Ref<Command> Earlier;
  std::optional<Chain> Replay;
  const std::lock_guard Lock(Mutex);
  Earlier = Last;
  Replay.emplace(Given, Earlier.get());

  // The command group's own accessors order the replay, and a graph of nothing still has an event.
  if (Given.requirement_count != 0 || Current->Pieces.empty())
    Outcome = Replay->add([&](Events After, falx_event **Made) {
      falx_command Opening{};
      Opening.dependencies = After.data();
      Opening.dependency_count = After.size();
      Opening.requirements = Given.requirements;
      Opening.requirement_count = Given.requirement_count;
      return Target.TheSubmitter.submit(Q, Opening, Made);
    });
  for (auto Piece = Current->Pieces.begin(); Piece != Current->Pieces.end() && !Outcome.failed();
       ++Piece)
    Outcome = Replay->add([&](Events After, falx_event **Made) {
      return std::visit(
          [&](auto *Each) { return Each->submitTo(Target.TheSubmitter, Q, After, Made); }, *Piece);
    });
  if (Replay->Last)
    Last = Replay->Last;
  if (Outcome.failed())
    return Outcome;
  if (Q.isProfiling() && Replay->First != Last.get())
    Last->times()->ReplayStart = std::move(Replay->First);
  if (Handle)
    *Handle = Replay->LastEvent.take();
  return Outcome;
}

} // namespace falx
