#include "runtime/graphs/Recording.h"

#include <algorithm>

namespace falx {

static constinit std::mutex RecordingLock;
static constinit std::atomic<std::uint64_t> LastSerial{0};

/// The graphs that have a queue. Static destructors may still need the list.
static std::vector<Recording *> &activeRecordings() {
  static auto *const Active = new std::vector<Recording *>;
  return *Active;
}

static Status invalid(const char *Message) { return {FALX_ERRC_INVALID, Message}; }

Recording::Recording(Context &Within, Device &Where, bool AllowsBuffers)
    : Planner(makeRef<Queue>(Within, Where, 0, AsyncHandler())), AllowsBuffers(AllowsBuffers),
      Serial(++LastSerial) {}

Recording::~Recording() { (void)end(nullptr); }

bool Recording::hasQueue(const Queue &Source) const {
  return std::ranges::find(Queues, &Source, &Ref<Queue>::get) != Queues.end();
}

Ref<Recording> Recording::activeOne(const std::function<bool(const Recording &)> &Matches) {
  for (Recording *Each : activeRecordings())
    if (Matches(*Each) && Each->tryRetain())
      return Ref<Recording>::adopt(Each);
  return nullptr;
}

Ref<Recording> Recording::of(Queue &Source) {
  const std::lock_guard Lock(RecordingLock);
  return activeOne([&](const Recording &Each) { return Each.hasQueue(Source); });
}

Status Recording::enlist(Queue &Source) {
  if (Source.IsRecording)
    return invalid("cannot record a queue: it is recording already. Call end_recording first.");
  if (Status Matched = checkSamePlace(*Planner, Source, "cannot record a queue"); Matched.failed())
    return Matched;
  if (Queues.empty())
    activeRecordings().push_back(this);
  Queues.emplace_back(&Source);
  Source.IsRecording = true;
  return Status::ok();
}

Status Recording::begin(Queue &Source) {
  const std::lock_guard Lock(RecordingLock);
  return enlist(Source);
}

Status Recording::end(Queue *Source) {
  std::vector<Ref<Queue>> Ended;
  const std::lock_guard Lock(RecordingLock);
  if (Source && Source->IsRecording && !hasQueue(*Source))
    return invalid("cannot end a queue's recording: it records to another graph. Call that graph's "
                   "end_recording.");
  std::erase_if(Queues, [&](const Ref<Queue> &Each) {
    if (Source && Each != Source)
      return false;
    Each->IsRecording = false;
    Ended.push_back(Each);
    return true;
  });
  if (Queues.empty())
    std::erase(activeRecordings(), this);
  return Status::ok();
}

Result<Ref<Recording>> Recording::recipientOf(Queue &Source, const falx_command &Given) {
  const std::span Events(Given.dependencies, Given.dependency_count);
  Ref<Recording> Found;
  const std::lock_guard Lock(RecordingLock);
  Found = activeOne([&](const Recording &Each) { return Each.hasQueue(Source); });
  const bool Joins = !Found;
  if (Joins) {
    const auto First = std::ranges::find_if(Events, isRecorded);
    if (First == Events.end())
      return Found;
    Found = activeOne(
        [&](const Recording &Each) { return Each.Serial == unwrap(*First).ContextSerial; });
    if (!Found)
      return invalid("cannot depend on a recorded command's event: its recording has ended. "
                     "Depend on the event of the graph's replay.");
  }
  // An event of no queue stands for nothing.
  for (const falx_event *Each : Events)
    if (isRecorded(Each) ? unwrap(Each).ContextSerial != Found->Serial : bool(unwrap(Each).Source))
      return invalid("cannot record a command that depends on an event from outside its graph. "
                     "Make the graph's replay depend on that event.");
  if (Joins)
    if (Status Joined = Found->enlist(Source); Joined.failed())
      return Joined;
  return Found;
}

/// The nodes of the graph that the command replays, if it does.
static Result<Nodes> innerNodes(const Queue &Planner, const falx_command &Given) {
  if (Given.kind != FALX_COMMAND_GRAPH)
    return Nodes();
  const Owned Held(Given.owned);
  Executable &Inner = unwrap(static_cast<falx_executable *>(Held.state()));
  Status Matched = checkSamePlace(*Inner.Planner, Planner, "cannot record a graph's replay");
  return Matched.failed() ? Matched : Result<Nodes>(Inner.nodes());
}

Status Recording::add(Queue &Source, const falx_command &Given, falx_event **Handle) {
  const auto Made = makeRef<RecordedCommand>(Given);
  const Result<Nodes> Inner = innerNodes(*Planner, Given);
  if (Inner.failed())
    return Inner.status();
  if (Given.requirement_count != 0 && !AllowsBuffers)
    return invalid("cannot record a command that uses a buffer. Make the graph with "
                   "property::graph::assume_buffer_outlives_graph.");
  if (Status Checked = Made->check(*Planner); Checked.failed())
    return Checked;

  Edges After;
  for (const falx_event *Each : std::span(Given.dependencies, Given.dependency_count))
    if (isRecorded(Each))
      After.push_back(unwrap(Each).Place.Position);
  const auto Token = makeRef<Command>(CommandKind::Recorded, &Planner->device(), Serial);
  Token->State.store(CommandState::Finished, std::memory_order_relaxed);
  const std::lock_guard Lock(RecordingLock);
  Token->Place.Position = Recorded.add(Source, Given, std::move(After), Made, *Inner);
  if (Handle)
    *Handle = Token->Handle.share().take();
  return Status::ok();
}

Nodes Recording::nodes() {
  const std::lock_guard Lock(RecordingLock);
  return Recorded.nodes();
}

} // namespace falx
