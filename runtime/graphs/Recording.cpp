#include "runtime/graphs/Recording.h"

namespace falx {

static constinit std::mutex RecordingLock;
static constinit std::atomic<std::uint64_t> LastSerial{0};

/// By serial. Static destructors may still need it.
static std::map<std::uint64_t, Recording *> &liveRecordings() {
  static auto *const Live = new std::map<std::uint64_t, Recording *>;
  return *Live;
}

static Status invalid(const char *Message) { return {FALX_ERRC_INVALID, Message}; }

static std::uint64_t graphOf(const falx_event *Recorded) {
  return unwrap(Recorded).recordedNode().GraphSerial;
}

Recording::Recording(const GraphTarget &Target, std::uint32_t Flags)
    : Target(Target), Flags(Flags), Serial(++LastSerial), Built(this->Target, Serial) {
  const std::lock_guard Lock(RecordingLock);
  liveRecordings()[Serial] = this;
}

Recording::~Recording() {
  (void)end(nullptr);
  const std::lock_guard Lock(RecordingLock);
  liveRecordings().erase(Serial);
}

Ref<Recording> Recording::find(std::uint64_t Serial) {
  const auto Found = liveRecordings().find(Serial);
  const bool IsAlive = Found != liveRecordings().end() && Found->second->tryRetain();
  return IsAlive ? Ref<Recording>::adopt(Found->second) : nullptr;
}

Ref<Recording> Recording::of(Queue &Q) {
  const std::lock_guard Lock(RecordingLock);
  return find(Q.recordsTo());
}

Ref<Recording> Recording::of(const RecordedNode &Node) {
  const std::lock_guard Lock(RecordingLock);
  return find(Node.GraphSerial);
}

Status Recording::enlist(Queue &Q) {
  if (Q.isRecording())
    return invalid("cannot record a queue: it is recording already. Call end_recording first.");
  if (Status Matched = Target.check(Q.context(), Q.device(), "cannot record a queue");
      Matched.failed())
    return Matched;
  Queues.emplace_back(&Q);
  Q.recordTo(Serial);
  return Status::ok();
}

Status Recording::begin(Queue &Q) {
  const std::lock_guard Lock(RecordingLock);
  return enlist(Q);
}

Status Recording::end(Queue *Q) {
  std::vector<Ref<Queue>> Ended; // Is dropped after the lock.
  const std::lock_guard Lock(RecordingLock);
  if (Q && Q->isRecording() && Q->recordsTo() != Serial)
    return invalid("cannot end a queue's recording: it records to another graph. Call that graph's "
                   "end_recording.");
  std::erase_if(Queues, [&](const Ref<Queue> &Each) {
    if (Q && Each != Q)
      return false;
    Each->recordTo(0);
    Ended.push_back(Each);
    return true;
  });
  return Status::ok();
}

Status Recording::checkEvents(const falx_command &Given) const {
  // A default-constructed event has no queue, and may be named anywhere.
  for (const falx_event *Each : std::span(Given.dependencies, Given.dependency_count))
    if (isRecorded(Each) ? graphOf(Each) != Serial : unwrap(Each).queue() != nullptr)
      return invalid("cannot record a command that depends on an event from outside its graph. "
                     "Make the graph's replay depend on that event.");
  return Status::ok();
}

Result<Ref<Recording>> Recording::recipientOf(Queue &Q, const falx_command &Given) {
  const std::span Events(Given.dependencies, Given.dependency_count);
  Ref<Recording> Found; // Is dropped after the lock.
  const std::lock_guard Lock(RecordingLock);
  Found = find(Q.recordsTo());
  const bool Joins = !Found;
  if (Joins) {
    const auto First = std::ranges::find_if(Events, isRecorded);
    if (First == Events.end())
      return Found;
    Found = find(graphOf(*First));
    if (!Found || Found->Queues.empty())
      return invalid("cannot depend on a recorded command's event: its recording has ended. "
                     "Depend on the event of the graph's replay.");
  }
  Status Outcome = Found->checkEvents(Given);
  if (Joins && !Outcome.failed())
    Outcome = Found->enlist(Q);
  return Outcome.failed() ? Outcome : Result(Found);
}

/// Takes over what the command owns, even if it fails.
Result<OpenNode> Recording::makeNode(const falx_command &Given) const {
  OpenNode Made{nodeTypeOf(Given), makeRef<RecordedCommand>(Given)};
  if (Given.kind == FALX_COMMAND_GRAPH) {
    const Owned Held(Given.owned);
    Executable &Inner = unwrap(static_cast<falx_executable *>(Held.state()));
    if (Status Matched =
            Inner.Target.check(*Target.Ctx, Target.Dev, "cannot record a graph's replay");
        Matched.failed())
      return Matched;
    Made.Inner = Inner.nodes();
  }
  if (Given.requirement_count != 0 && !(Flags & FALX_GRAPH_ALLOWS_BUFFERS))
    return invalid("cannot record a command that uses a buffer. Make the graph with "
                   "property::graph::assume_buffer_outlives_graph.");
  if (Status Checked = Made.Recorded->check(Target); Checked.failed())
    return Checked;
  return Made;
}

Status Recording::record(Queue &Q, const falx_command &Given, falx_event **Handle) {
  Result<OpenNode> Made = makeNode(Given);
  if (Made.failed())
    return Made.status();
  const std::lock_guard Lock(RecordingLock);
  const Ref<Command> Token = Built.add(std::move(*Made), Given, {}, &Q);
  if (Handle)
    *Handle = Token->event().share().take();
  return Status::ok();
}

Ref<Event> Recording::lastEventOf(const Queue &Q) {
  const std::lock_guard Lock(RecordingLock);
  Command *const Last = Built.lastOf(Q);
  return Last ? Last->event().share() : nullptr;
}

Result<std::size_t> Recording::add(const falx_command &Given, Edges After, bool AfterLeaves) {
  Result<OpenNode> Made = makeNode(Given);
  if (Made.failed())
    return Made.status();
  if (Made->Type == FALX_NODE_BARRIER)
    return invalid("cannot add a barrier to a graph: it has no queue to order. Add an empty node "
                   "with property::node::depends_on_all_leaves.");
  if (Status Checked = checkEvents(Given); Checked.failed())
    return Checked;
  const std::lock_guard Lock(RecordingLock);
  if (!Queues.empty())
    return invalid(
        "cannot add a node to a graph that a queue records to. Call end_recording first.");
  const std::size_t Index = Built.nodes().size();
  if (std::ranges::any_of(After, [&](std::size_t Each) { return Each >= Index; }))
    return invalid("cannot add a node that depends on one which the graph does not have");
  for (std::size_t Each = 0; AfterLeaves && Each < Index; ++Each)
    if (Built.nodes()[Each].Successors.empty())
      After.push_back(Each);
  Built.add(std::move(*Made), Given, std::move(After), nullptr);
  return Index;
}

Status Recording::addEdge(std::size_t From, std::size_t To) {
  const std::lock_guard Lock(RecordingLock);
  if (!Queues.empty())
    return invalid(
        "cannot make an edge in a graph that a queue records to. Call end_recording first.");
  if (std::max(From, To) >= Built.nodes().size())
    return invalid("cannot make an edge to or from a node that the graph does not have");
  if (From == To)
    return invalid("cannot make an edge from a node to itself");
  if (!(Flags & FALX_GRAPH_NO_CYCLE_CHECK) && Built.reaches(To, From))
    return invalid("cannot make an edge: its source already follows its destination, so the graph "
                   "would have a cycle");
  Built.addEdge(From, To);
  return Status::ok();
}

void Recording::read(const std::function<void(const std::vector<OpenNode> &)> &Read) {
  const std::lock_guard Lock(RecordingLock);
  Read(Built.nodes());
}

Result<Nodes> Recording::flatten() {
  const std::lock_guard Lock(RecordingLock);
  return Built.flatten();
}

} // namespace falx
