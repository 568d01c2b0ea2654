// The way of every command into the graph.
#pragma once

#include "runtime/memory/Storage.h"

namespace falx {

/// As falx_queue_submit, for the kinds up to FALX_COMMAND_BARRIER. `Custom` gives work to a
/// FALX_COMMAND_NONE.
Status submit(Queue &Source, const falx_command &Given, falx_event **Handle,
              Ref<CustomWork> Custom = nullptr);

/// Publishes `New`: it takes its place in its queue, if it has one, and among the users of its
/// buffers, whose memory this allocates first. A failure leaves it unpublished.
Status addToGraph(Scheduler &Owner, Command &New, std::span<Use> Uses, bool IsBarrier);

} // namespace falx
