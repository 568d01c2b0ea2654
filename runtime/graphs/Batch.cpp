#include "runtime/graphs/Batch.h"

#include "runtime/scheduler/Submit.h"

#include <algorithm>

namespace falx {

class Batch::Replay final : public CustomWork, public Recycled<Replay> {
public:
  explicit Replay(Batch &Subject) : CustomWork(CommandKind::Graph), Subject(Subject) {}

  void bind(std::span<const Use> Uses) override {
    for (const Use &Each : Uses)
      Bound.push_back(Each.Data);
  }
  Status addTo(Stream &Lane) override { return Subject.addTo(Lane, Bound); }

private:
  Batch &Subject;
  Addresses Bound;
};

Batch::Batch(Queue &Planner, RecordedCommands Given)
    : Planner(&Planner), Commands(std::move(Given)) {
  using Need = std::tuple<Storage *, std::array<std::size_t, 4>, bool, bool>;
  std::map<Need, std::size_t> Known;
  for (const Ref<RecordedCommand> &Each : Commands) {
    for (const falx_requirement &Wanted : Each->requirements()) {
      const Use Of = unwrap(Wanted.access).useOn(nullptr);
      const Need Key{Of.Memory,
                     {Of.Scope.Begin, Of.Scope.End, Of.Range.Begin, Of.Range.End},
                     Of.KeepsContents,
                     Of.Writes};
      const auto [Found, IsNew] = Known.try_emplace(Key, Requirements.size());
      if (IsNew)
        Requirements.push_back(Wanted);
      RequirementOf[Wanted.access] = Found->second;
    }
  }
}

void Batch::dropPlan() {
  if (Device &Where = Planner->device(); Native != GraphId{} && !Where.hasLostDriver())
    Where.backend().destroyGraph(Native);
  Native = {};
  Capturer = nullptr;
  Jobs.clear();
  PlannedFor.reset();
}

Status Batch::plan(const Addresses &Wanted) {
  dropPlan();
  for (const Ref<RecordedCommand> &Each : Commands) {
    Result<Work> Job = Each->plan(
        *Planner, [&](const falx_access *Accessor) { return Wanted[RequirementOf.at(Accessor)]; });
    if (Job.failed())
      return Job.status();
    if (!isEmpty(*Job))
      Jobs.push_back(std::move(*Job));
  }
  // One launch costs less than a graph of one.
  if (Jobs.size() > 1 && Commands.front()->route() == RecordedCommand::Route::Captured)
    if (const Status Built = capture(); Built.failed())
      return {Built.code(), "cannot build a native graph: " + Built.message()};
  PlannedFor = Wanted;
  return Status::ok();
}

/// On a stream of its own, since another thread's query of a capturing stream spoils the capture.
Status Batch::capture() {
  Device &Where = Planner->device();
  Backend &Driver = Where.backend();
  const Result<StreamId> Id = Driver.createStream(Where.id(), Priority::Normal);
  if (Id.failed())
    return Id.status();
  auto Lane = std::make_unique<Stream>(Where, *Id, Priority::Normal);
  if (Status Begun = Driver.beginCapture(*Id); Begun.failed())
    return Begun;
  Status Added = addJobs(*Lane);
  const Result<GraphId> Made = Driver.endCapture(*Id);
  if (!Made.failed())
    Native = *Made;
  if (std::ranges::any_of(Jobs, [](const Work &Job) {
        return std::holds_alternative<KernelWork>(Job) && std::get<KernelWork>(Job).ScratchOffset;
      }))
    Capturer = std::move(Lane);
  return Added.failed() ? Added : Made.status();
}

Status Batch::addJobs(Stream &Lane) {
  for (Work &Job : Jobs)
    if (Status Added = Lane.add(Job); Added.failed())
      return Added;
  return Status::ok();
}

Status Batch::addTo(Stream &Lane, const Addresses &Wanted) {
  if (PlannedFor != Wanted)
    if (Status Planned = plan(Wanted); Planned.failed())
      return Planned;
  return Native == GraphId{} ? addJobs(Lane) : Lane.replay(Native);
}

Status Batch::submitTo(Queue &Source, std::span<falx_event *const> After, falx_event **Handle) {
  falx_command Given{};
  Given.dependencies = After.data();
  Given.dependency_count = After.size();
  Given.requirements = Requirements.data();
  Given.requirement_count = Requirements.size();
  return submit(Source, Given, Handle, makeRef<Replay>(*this));
}

} // namespace falx
