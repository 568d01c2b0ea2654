// The functions of falx/graph.h.
#include "runtime/graphs/Recording.h"

using namespace falx;

falx_error *falx_graph_create(falx_context *context, falx_device *device, uint32_t flags,
                              falx_graph **graph) {
  if (!unwrap(context).contains(unwrap(device)))
    return toError({FALX_ERRC_INVALID, std::string("cannot make a graph for ") +
                                           unwrap(device).facts().name +
                                           ": the context does not hold that device"});
  *graph = new Recording(unwrap(context), unwrap(device), (flags & FALX_GRAPH_ALLOWS_BUFFERS) != 0);
  return nullptr;
}

falx_error *falx_graph_begin_recording(falx_graph *graph, falx_queue *queue) {
  return toError(unwrap(graph).begin(unwrap(queue)));
}

falx_error *falx_graph_end_recording(falx_graph *graph, falx_queue *queue) {
  return toError(unwrap(graph).end(queue ? &unwrap(queue) : nullptr));
}

size_t falx_graph_size(falx_graph *graph) { return unwrap(graph).nodes().size(); }

void falx_queue_recording(falx_queue *queue, falx_graph **graph) {
  *graph = Recording::of(unwrap(queue)).take();
}

falx_error *falx_graph_finalize(falx_graph *graph, uint32_t flags, falx_executable **executable) {
  Recording &Source = unwrap(graph);
  auto Made = makeRef<Executable>(*Source.Planner, (flags & FALX_GRAPH_UPDATABLE) != 0);
  const Status Outcome = Made->assign(Source.nodes());
  if (!Outcome.failed())
    *executable = Made.take();
  return toError(Outcome);
}

falx_error *falx_executable_update(falx_executable *executable, falx_graph *graph) {
  Executable &Target = unwrap(executable);
  Recording &Source = unwrap(graph);
  if (!Target.IsUpdatable)
    return toError({FALX_ERRC_INVALID, "cannot update a graph: it is not updatable. Pass "
                                       "property::graph::updatable to finalize."});
  const Status Matched = checkSamePlace(*Target.Planner, *Source.Planner, "cannot update a graph");
  return toError(Matched.failed() ? Matched : Target.assign(Source.nodes()));
}
