// The functions of falx/graph.h.
#include "runtime/api/Entry.h"
#include "runtime/graphs/Recording.h"

using namespace falx;

falx_error *falx_graph_create(falx_context *context, falx_device *device, uint32_t flags,
                              falx_graph **graph) {
  return enter([&]() -> Status {
    if (!unwrap(context).contains(unwrap(device)))
      return {FALX_ERRC_INVALID, std::string("cannot make a graph for ") +
                                     unwrap(device).facts().name +
                                     ": the context does not hold that device"};
    *graph = new Recording({Runtime::current().submitter(), &unwrap(context), unwrap(device)},
                           (flags & FALX_GRAPH_ALLOWS_BUFFERS) != 0);
    return Status::ok();
  });
}

falx_error *falx_graph_begin_recording(falx_graph *graph, falx_queue *queue) {
  return enter([&] { return unwrap(graph).begin(unwrap(queue)); });
}

falx_error *falx_graph_end_recording(falx_graph *graph, falx_queue *queue) {
  return enter([&] { return unwrap(graph).end(queue ? &unwrap(queue) : nullptr); });
}

size_t falx_graph_size(falx_graph *graph) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  return unwrap(graph).nodes().size();
}

void falx_queue_recording(falx_queue *queue, falx_graph **graph) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  *graph = Recording::of(unwrap(queue)).take();
}

falx_error *falx_graph_finalize(falx_graph *graph, uint32_t flags, falx_executable **executable) {
  return enter([&] {
    Recording &Recorded = unwrap(graph);
    auto Made = makeRef<Executable>(Recorded.Target, (flags & FALX_GRAPH_UPDATABLE) != 0);
    Status Outcome = Made->assign(Recorded.nodes());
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
    return Matched.failed() ? Matched : Updated.assign(Recorded.nodes());
  });
}
