#include "runtime/graphs/Routing.h"

#include "runtime/graphs/Recording.h"
#include "runtime/interop/NativeCommands.h"

#include <algorithm>

namespace falx {

static Status run(Queue &Source, const falx_command &Given, falx_event **Handle) {
  if (Given.kind != FALX_COMMAND_GRAPH)
    return submitWithInterop(Source, Given, Handle);
  const Owned Held(Given.owned);
  return unwrap(static_cast<falx_executable *>(Held.state())).replay(Source, Given, Handle);
}

Status submitOrRecord(Queue &Source, const falx_command &Given, falx_event **Handle) {
  if (!Source.IsRecording.load(std::memory_order_relaxed) &&
      std::none_of(Given.dependencies, Given.dependencies + Given.dependency_count, isRecorded))
    return run(Source, Given, Handle);
  const Result<Ref<Recording>> Graph = Recording::recipientOf(Source, Given);
  if (!Graph.failed())
    return *Graph ? (*Graph)->add(Source, Given, Handle) : run(Source, Given, Handle);
  const Owned Unused(Given.owned);
  return Graph.status();
}

Status prepareWait(Queue &Source) {
  if (Source.IsRecording.load(std::memory_order_relaxed))
    return {FALX_ERRC_INVALID, "cannot wait for a queue that is recording a graph: its commands do "
                               "not run. Call end_recording first."};
  return coverNativeWork(Source);
}

} // namespace falx
