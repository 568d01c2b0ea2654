#include "runtime/graphs/Batch.h"

#include "runtime/scheduler/Submit.h"

#include <algorithm>
#include <set>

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

static bool usesScratch(const Work &Job) {
  const auto *Kernel = std::get_if<KernelWork>(&Job);
  return Kernel && Kernel->ScratchOffset;
}

/// Such kernels take turns with memory that belongs to their stream.
static bool usesStreamMemory(const Work &Job) {
  const auto *Kernel = std::get_if<KernelWork>(&Job);
  return usesScratch(Job) || (Kernel && (Kernel->Kernel->Facts.Flags & format::IndirectArgument));
}

Batch::Batch(Queue &Planner, const Nodes &All, std::size_t First, std::size_t End)
    : Planner(&Planner), Own(All.begin() + First, All.begin() + End) {
  using Need = std::tuple<Storage *, std::array<std::size_t, 4>, bool, bool>;
  std::map<Need, std::size_t> Known;
  for (Node &Each : Own) {
    std::erase_if(Each.After, [&](std::size_t Earlier) { return Earlier < First; });
    for (std::size_t &Earlier : Each.After)
      Earlier -= First;
    for (const falx_requirement &Wanted : Each.What->requirements()) {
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
    Where.backend().graphCapture()->destroyGraph(Native);
  Native = {};
  Capturer = nullptr;
  Jobs.clear();
  PlannedFor.reset();
}

Status Batch::plan(const Addresses &Wanted) {
  dropPlan();
  for (const Node &Each : Own) {
    Result<Work> Job = Each.What->plan(
        *Planner, [&](const falx_access *Accessor) { return Wanted[RequirementOf.at(Accessor)]; });
    if (Job.failed())
      return Job.status();
    Jobs.push_back(std::move(*Job));
  }
  // One launch costs less than a graph of one.
  if (std::ranges::count(Jobs, false, isEmpty) > 1 &&
      Own.front().What->route() == RecordedCommand::Route::Captured)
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
  if (Status Begun = Driver.graphCapture()->beginCapture(*Id); Begun.failed())
    return Begun;
  Status Added = isChain() ? addJobs(*Lane) : addBranches(*Lane);
  const Result<GraphId> Made = Driver.graphCapture()->endCapture(*Id);
  if (!Made.failed())
    Native = *Made;
  if (std::ranges::any_of(Jobs, usesScratch))
    Capturer = std::move(Lane);
  return Added.failed() ? Added : Made.status();
}

Status Batch::addJobs(Stream &Lane) {
  for (Work &Job : Jobs)
    if (Status Added = Lane.add(Job); Added.failed())
      return Added;
  return Status::ok();
}

bool Batch::isChain() const {
  for (std::size_t Index = 1; Index < Own.size(); ++Index)
    if (std::ranges::count(Own[Index].After, Index - 1) == 0)
      return false;
  return true;
}

/// Tells the capture what each job follows, so that the driver can overlap the others.
Status Batch::addBranches(Stream &Lane) {
  GraphCapture &Capture = *Planner->device().backend().graphCapture();
  // For each node so far, the driver's nodes with which it ends.
  std::vector<CapturedNodes> Ends;
  const auto EndsOf = [&](const Edges &Earlier) {
    std::set<void *> Distinct;
    for (const std::size_t Each : Earlier)
      Distinct.insert(Ends[Each].begin(), Ends[Each].end());
    return CapturedNodes(Distinct.begin(), Distinct.end());
  };
  std::optional<std::size_t> LastTurn;
  for (Work &Job : Jobs) {
    Edges After = Own[Ends.size()].After;
    if (usesStreamMemory(Job))
      if (const std::optional<std::size_t> Previous = std::exchange(LastTurn, Ends.size()))
        After.push_back(*Previous);
    Result<CapturedNodes> Tail = EndsOf(After);
    if (!isEmpty(Job)) {
      Status Added = Capture.setCaptureTail(Lane.id(), *Tail);
      if (!Added.failed())
        Added = Lane.add(Job);
      Tail = Added.failed() ? Added : Capture.captureTail(Lane.id());
    }
    if (Tail.failed())
      return Tail.status();
    Ends.push_back(std::move(*Tail));
  }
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
