#include "runtime/graphs/Executable.h"

#include "runtime/scheduler/Submit.h"

namespace falx {

Status checkSamePlace(const Queue &Planner, const Queue &Other, const char *Action) {
  if (&Planner.context() == &Other.context() && &Planner.device() == &Other.device())
    return Status::ok();
  return {FALX_ERRC_INVALID, std::string(Action) + ": the graph was made for another " +
                                 (&Planner.device() == &Other.device() ? "context" : "device") +
                                 ". Make a graph for each device and context."};
}

Status Executable::assign(Nodes All) {
  auto Made = std::make_unique<Plan>();
  for (std::size_t End = 0; End < All.size();) {
    const std::size_t First = End++;
    RecordedCommand &Leader = *All[First].What;
    if (Leader.onlyOrders())
      continue;
    if (Leader.route() == RecordedCommand::Route::Submitted) {
      Made->Pieces.emplace_back(&Leader);
      continue;
    }
    while (End < All.size() &&
           (All[End].What->onlyOrders() || All[End].What->route() == Leader.route()))
      ++End;
    Batch &Run = Made->Batches.emplace_back(*Planner, All, First, End);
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
  Planner->scheduler().retirement().add(
      std::move(After),
      Owned({Old.release(), [](void *Unused) { delete static_cast<Plan *>(Unused); }}));
}

Nodes Executable::nodes() {
  const std::lock_guard Lock(Mutex);
  return Current->All;
}

Status Executable::replay(Queue &Source, const falx_command &Given, falx_event **Handle) {
  if (Status Matched = checkSamePlace(*Planner, Source, "cannot replay a graph on this queue");
      Matched.failed())
    return Matched;
  SmallVector<falx_event *, 8> After;
  for (falx_event *Each : std::span(Given.dependencies, Given.dependency_count))
    After.push_back(Each);

  // Only the last piece's event stays held, since a held event costs a marker.
  Ref<falx_event> Newest;
  Ref<Command> Earlier, First;
  const std::lock_guard Lock(Mutex);
  Earlier = Last;
  if (Earlier && !Earlier->isKnownComplete())
    After.push_back(&Earlier->Handle);
  const auto Add = [&](const auto &Submit) {
    falx_event *Made = nullptr;
    Newest = nullptr;
    Status Outcome = Submit(std::span<falx_event *const>(After.begin(), After.size()), &Made);
    if (Outcome.failed())
      return Outcome;
    Newest = Ref<falx_event>::adopt(Made);
    Last = &unwrap(Made);
    First = First ? First : Last;
    After.clear();
    After.push_back(Made);
    return Outcome;
  };

  Status Outcome;
  // The command group's own accessors order the replay, and a graph of nothing still has an event.
  if (Given.requirement_count != 0 || Current->Pieces.empty())
    Outcome = Add([&](std::span<falx_event *const> Events, falx_event **Made) {
      return submit(Source,
                    {0,
                     FALX_COMMAND_NONE,
                     Events.data(),
                     Events.size(),
                     Given.requirements,
                     Given.requirement_count,
                     {},
                     nullptr},
                    Made);
    });
  for (auto Piece = Current->Pieces.begin(); Piece != Current->Pieces.end() && !Outcome.failed();
       ++Piece)
    Outcome = Add([&](std::span<falx_event *const> Events, falx_event **Made) {
      return std::visit([&](auto *Each) { return Each->submitTo(Source, Events, Made); }, *Piece);
    });
  if (Outcome.failed())
    return Outcome;
  if (Last->Times && First != Last.get())
    Last->Times->First = std::move(First);
  if (Handle)
    *Handle = Newest.take();
  return Outcome;
}

} // namespace falx
