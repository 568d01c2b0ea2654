#include "runtime/graphs/Batch.h"

#include <algorithm>
#include <set>

namespace falx {

class Batch::Replay final : public CustomWork, public ThreadCached<Replay> {
public:
  explicit Replay(Batch &Subject) : CustomWork(CommandKind::Graph), Subject(Subject) {}

  void bind(std::byte *Data) override { Bound.push_back(Data); }
  Status addTo(Stream &To) override { return Subject.addTo(To, Bound); }

private:
  Batch &Subject;
  Addresses Bound;
};

static bool usesScratch(const Work &Job) {
  const auto *Kernel = std::get_if<KernelWork>(&Job);
  return Kernel && Kernel->ScratchOffset;
}

/// Whether the job uses memory that belongs to its stream. No two such jobs may overlap.
static bool usesStreamMemory(const Work &Job) {
  const auto *Kernel = std::get_if<KernelWork>(&Job);
  return usesScratch(Job) || (Kernel && (Kernel->Kernel->Facts.Flags & format::IndirectArgument));
}

Batch::Batch(const GraphTarget &Target, const Nodes &All, std::size_t First, std::size_t End)
    : Target(Target), Own(All.begin() + First, All.begin() + End) {
  using Need = std::tuple<Storage *, std::array<std::size_t, 4>, bool, bool>;
  std::map<Need, std::size_t> Known;
  for (Node &Each : Own) {
    std::erase_if(Each.After, [&](std::size_t Earlier) { return Earlier < First; });
    for (std::size_t &Earlier : Each.After)
      Earlier -= First;
    for (const falx_requirement &Wanted : Each.Recorded->requirements()) {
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

/// What to count for the memory of a native graph, which the driver does not report.
static constexpr std::size_t NativeGraphBytes = 16 << 20;

void Batch::dropPlan() {
  // A graph and a stream both hold memory, and a driver waits for the whole device to free that.
  if (Native != GraphId{} || Capturer)
    Target.Dev.memory().deferredFrees().add(
        Owned::calling([&Dev = Target.Dev, Graph = Native, Captured = std::move(Capturer)] {
          if (Graph != GraphId{} && !Dev.hasLostDriver())
            Dev.backend().graphCapture()->destroyGraph(Graph);
        }),
        NativeGraphBytes);
  Native = {};
  Jobs.clear();
  PlannedFor.reset();
}

Status Batch::plan(const Addresses &Wanted) {
  dropPlan();
  for (const Node &Each : Own) {
    Result<Work> Job = Each.Recorded->plan(
        Target, [&](const falx_access *Accessor) { return Wanted[RequirementOf.at(Accessor)]; });
    if (Job.failed())
      return Job.status();
    Jobs.push_back(std::move(*Job));
  }
  // One launch costs less than a graph of one.
  if (std::ranges::count(Jobs, false, isEmpty) > 1 &&
      Own.front().Recorded->route() == RecordedCommand::Route::Captured)
    if (const Status Built = capture(); Built.failed())
      return {Built.code(), "cannot build a native graph: " + Built.message()};
  PlannedFor = Wanted;
  return Status::ok();
}

/// On a stream of its own, since another thread's query of a capturing stream spoils the capture.
Status Batch::capture() {
  GraphCapture &Capture = *Target.Dev.backend().graphCapture();
  Result<std::unique_ptr<Stream>> Made =
      Target.TheSubmitter.scheduler().streams(Target.Dev).create(Priority::Normal);
  if (Made.failed())
    return Made.status();
  Stream &Capturing = **Made;
  if (Status Begun = Capture.beginCapture(Capturing.id()); Begun.failed())
    return Begun;
  Status Added = isChain() ? addJobs(Capturing) : addBranches(Capturing);
  const Result<GraphId> Graph = Capture.endCapture(Capturing.id());
  if (!Graph.failed())
    Native = *Graph;
  if (std::ranges::any_of(Jobs, usesScratch))
    Capturer = std::move(*Made);
  return Added.failed() ? Added : Graph.status();
}

Status Batch::addJobs(Stream &To) {
  for (Work &Job : Jobs)
    if (Status Added = To.add(Job); Added.failed())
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
Status Batch::addBranches(Stream &To) {
  GraphCapture &Capture = *Target.Dev.backend().graphCapture();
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
      Status Added = Capture.setCaptureTail(To.id(), *Tail);
      if (!Added.failed())
        Added = To.add(Job);
      Tail = Added.failed() ? Added : Capture.captureTail(To.id());
    }
    if (Tail.failed())
      return Tail.status();
    Ends.push_back(std::move(*Tail));
  }
  return Status::ok();
}

Status Batch::addTo(Stream &To, const Addresses &Wanted) {
  if (PlannedFor != Wanted)
    if (Status Planned = plan(Wanted); Planned.failed())
      return Planned;
  return Native == GraphId{} ? addJobs(To) : To.replay(Native);
}

Status Batch::submitTo(const Submitter &TheSubmitter, Queue &Q, std::span<falx_event *const> After,
                       falx_event **Handle) {
  falx_command Given{};
  Given.dependencies = After.data();
  Given.dependency_count = After.size();
  Given.requirements = Requirements.data();
  Given.requirement_count = Requirements.size();
  return TheSubmitter.submit(Q, Given, Handle, makeRef<Replay>(*this).get());
}

} // namespace falx
