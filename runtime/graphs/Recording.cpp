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

static std::uint64_t graphOf(const falx_event *Recorded) {
  return unwrap(Recorded).recordedNode().GraphSerial;
}

Recording::Recording(const GraphTarget &Target, bool AllowsBuffers)
    : Target(Target), AllowsBuffers(AllowsBuffers), Serial(++LastSerial),
      Recorded(this->Target, Serial) {}

Recording::~Recording() { (void)end(nullptr); }

bool Recording::hasQueue(const Queue &Q) const {
  return std::ranges::find(Queues, &Q, &Ref<Queue>::get) != Queues.end();
}

Ref<Recording> Recording::activeOne(const std::function<bool(const Recording &)> &Matches) {
  for (Recording *Each : activeRecordings())
    if (Matches(*Each) && Each->tryRetain())
      return Ref<Recording>::adopt(Each);
  return nullptr;
}

Ref<Recording> Recording::of(Queue &Q) {
  const std::lock_guard Lock(RecordingLock);
  return activeOne([&](const Recording &Each) { return Each.hasQueue(Q); });
}

Status Recording::enlist(Queue &Q) {
  if (Q.isRecording())
    return invalid("cannot record a queue: it is recording already. Call end_recording first.");
  if (Status Matched = Target.check(Q.context(), Q.device(), "cannot record a queue");
      Matched.failed())
    return Matched;
  if (Queues.empty())
    activeRecordings().push_back(this);
  Queues.emplace_back(&Q);
  Q.setRecording(true);
  return Status::ok();
}

Status Recording::begin(Queue &Q) {
  const std::lock_guard Lock(RecordingLock);
  return enlist(Q);
}

Status Recording::end(Queue *Q) {
  std::vector<Ref<Queue>> Ended;
  const std::lock_guard Lock(RecordingLock);
  if (Q && Q->isRecording() && !hasQueue(*Q))
    return invalid("cannot end a queue's recording: it records to another graph. Call that graph's "
                   "end_recording.");
  std::erase_if(Queues, [&](const Ref<Queue> &Each) {
    if (Q && Each != Q)
      return false;
    Each->setRecording(false);
    Ended.push_back(Each);
    return true;
  });
  if (Queues.empty())
    std::erase(activeRecordings(), this);
  return Status::ok();
}

Result<Ref<Recording>> Recording::recipientOf(Queue &Q, const falx_command &Given) {
  const std::span Events(Given.dependencies, Given.dependency_count);
  Ref<Recording> Found;
  const std::lock_guard Lock(RecordingLock);
  Found = activeOne([&](const Recording &Each) { return Each.hasQueue(Q); });
  const bool Joins = !Found;
  if (Joins) {
    const auto First = std::ranges::find_if(Events, isRecorded);
    if (First == Events.end())
      return Found;
    Found = activeOne([&](const Recording &Each) { return Each.Serial == graphOf(*First); });
    if (!Found)
      return invalid("cannot depend on a recorded command's event: its recording has ended. "
                     "Depend on the event of the graph's replay.");
  }
  // A default-constructed event has no queue, and may be named anywhere.
  for (const falx_event *Each : Events)
    if (isRecorded(Each) ? graphOf(Each) != Found->Serial : unwrap(Each).queue() != nullptr)
      return invalid("cannot record a command that depends on an event from outside its graph. "
                     "Make the graph's replay depend on that event.");
  if (Joins)
    if (Status Joined = Found->enlist(Q); Joined.failed())
      return Joined;
  return Found;
}

/// The nodes of the graph that the command replays, if it does.
static Result<Nodes> innerNodes(const GraphTarget &Outer, const falx_command &Given) {
  if (Given.kind != FALX_COMMAND_GRAPH)
    return Nodes();
  const Owned Held(Given.owned);
  Executable &Inner = unwrap(static_cast<falx_executable *>(Held.state()));
  Status Matched = Inner.Target.check(*Outer.Ctx, Outer.Dev, "cannot record a graph's replay");
  return Matched.failed() ? Matched : Result<Nodes>(Inner.nodes());
}

Status Recording::add(Queue &Q, const falx_command &Given, falx_event **Handle) {
  const auto Made = makeRef<RecordedCommand>(Given);
  const Result<Nodes> Inner = innerNodes(Target, Given);
  if (Inner.failed())
    return Inner.status();
  if (Given.requirement_count != 0 && !AllowsBuffers)
    return invalid("cannot record a command that uses a buffer. Make the graph with "
                   "property::graph::assume_buffer_outlives_graph.");
  if (Status Checked = Made->check(Target); Checked.failed())
    return Checked;

  const std::lock_guard Lock(RecordingLock);
  const Ref<Command> Token = Recorded.add(Q, Given, Made, *Inner);
  if (Handle)
    *Handle = Token->event().share().take();
  return Status::ok();
}

Nodes Recording::nodes() {
  const std::lock_guard Lock(RecordingLock);
  return Recorded.nodes();
}

} // namespace falx
