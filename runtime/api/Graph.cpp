// The functions of falx/graph.h.
#include "runtime/api/Commands.h"
#include "runtime/api/Entry.h"
#include "runtime/graphs/Print.h"
#include "runtime/graphs/Recording.h"

using namespace falx;

falx_error *falx_graph_create(falx_context *context, falx_device *device, uint32_t flags,
                              falx_graph **graph) {
  return enter([&]() -> Status {
    if (!unwrap(context).contains(unwrap(device)))
      return {FALX_ERRC_INVALID, std::string("cannot make a graph for ") +
                                     unwrap(device).facts().name +
                                     ": the context does not hold that device"};
    *graph =
        new Recording({Runtime::current().submitter(), &unwrap(context), unwrap(device)}, flags);
    return Status::ok();
  });
}

falx_error *falx_graph_begin_recording(falx_graph *graph, falx_queue *queue) {
  return enter([&] { return unwrap(graph).begin(unwrap(queue)); });
}

falx_error *falx_graph_end_recording(falx_graph *graph, falx_queue *queue) {
  return enter([&] { return unwrap(graph).end(queue ? &unwrap(queue) : nullptr); });
}

falx_context *falx_graph_context(const falx_graph *graph) {
  return static_cast<const Recording *>(graph)->Target.Ctx.get();
}

falx_device *falx_graph_device(const falx_graph *graph) {
  return &static_cast<const Recording *>(graph)->Target.Dev;
}

falx_error *falx_graph_add(falx_graph *graph, const falx_command *command, const size_t *after,
                           size_t after_count, uint32_t flags, size_t *node) {
  const auto Add = [&](const falx_command &Given) {
    const bool AfterLeaves = (flags & FALX_GRAPH_AFTER_LEAVES) != 0;
    return deliver(unwrap(graph).add(Given, {after, after + after_count}, AfterLeaves), node);
  };
  return enter([&] { return withCurrentForm(*command, Add); }, command->owned);
}

falx_error *falx_graph_add_edge(falx_graph *graph, size_t from, size_t to) {
  return enter([&] { return unwrap(graph).addEdge(from, to); });
}

/// What `Read` gives for the graph's nodes.
template <typename Function> static auto fromNodes(falx_graph *Graph, Function Read) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  decltype(Read(std::vector<OpenNode>())) Answer{};
  unwrap(Graph).read([&](const std::vector<OpenNode> &All) { Answer = Read(All); });
  return Answer;
}

size_t falx_graph_size(falx_graph *graph) {
  return fromNodes(graph, [](const auto &All) { return All.size(); });
}

falx_node_type falx_graph_node_type(falx_graph *graph, size_t node) {
  return fromNodes(graph, [&](const auto &All) { return All[node].Type; });
}

void falx_graph_node_neighbours(falx_graph *graph, size_t node, falx_node_side side,
                                void (*visit)(void *state, size_t each), void *state) {
  const Edges Neighbours = fromNodes(graph, [&](const auto &All) {
    return side == FALX_NODE_PREDECESSORS ? All[node].Predecessors : All[node].Successors;
  });
  for (const size_t Each : Neighbours)
    visit(state, Each);
}

falx_error *falx_event_node(falx_event *event, falx_graph **graph, size_t *node) {
  return enter([&]() -> Status {
    Ref<Recording> Found =
        isRecorded(event) ? Recording::of(unwrap(event).recordedNode()) : nullptr;
    if (!Found)
      return {FALX_ERRC_INVALID,
              "cannot give the node of an event: no graph that is still alive "
              "recorded its command. Use an event that a recording queue returned."};
    *graph = Found.take();
    *node = unwrap(event).recordedNode().Index;
    return Status::ok();
  });
}

falx_error *falx_graph_print(falx_graph *graph, const char *path, int verbose) {
  return enter([&] {
    return printGraph(fromNodes(graph, [](const auto &All) { return All; }), path, verbose != 0);
  });
}

void falx_queue_recording(falx_queue *queue, falx_graph **graph) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  *graph = Recording::of(unwrap(queue)).take();
}

static Status assign(Executable &Target, Recording &Recorded) {
  Result<Nodes> Flat = Recorded.flatten();
  return Flat.failed() ? Flat.status() : Target.assign(std::move(*Flat));
}

falx_error *falx_graph_finalize(falx_graph *graph, uint32_t flags, falx_executable **executable) {
  return enter([&] {
    Recording &Recorded = unwrap(graph);
    auto Made = makeRef<Executable>(Recorded.Target, (flags & FALX_GRAPH_UPDATABLE) != 0);
    Status Outcome = assign(*Made, Recorded);
    if (!Outcome.failed())
      *executable = Made.take();
    return Outcome;
  });
}

falx_error *falx_executable_update(falx_executable *executable, falx_graph *graph) {
  return enter([&]() -> Status {
    Executable &Updated = unwrap(executable);
    Recording &Recorded = unwrap(graph);
    if (!Updated.IsUpdatable)
      return {FALX_ERRC_INVALID, "cannot update a graph: it is not updatable. Pass "
                                 "property::graph::updatable to finalize."};
    const Status Matched =
        Updated.Target.check(*Recorded.Target.Ctx, Recorded.Target.Dev, "cannot update a graph");
    return Matched.failed() ? Matched : assign(Updated, Recorded);
  });
}
