// The way of every command into the graph.
#pragma once

#include "runtime/memory/Storage.h"

namespace falx {

/// As falx_queue_submit.
Status submit(Queue &Source, const falx_command &Given, falx_event **Handle);

/// Publishes `New`: it takes its place in its queue, if it has one, and among the users of its
/// buffers, whose memory this allocates first. A failure leaves it unpublished.
Status addToGraph(Scheduler &Owner, Command &New, std::span<Use> Uses, bool IsBarrier);

} // namespace falx
