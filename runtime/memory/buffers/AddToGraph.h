// The step at which a command takes its place among the others.
#pragma once

#include "runtime/memory/Use.h"
#include "runtime/scheduler/Scheduler.h"

namespace falx {

class DraftCommand;

/// Publishes `New`: it takes its place in its queue, if it has one, and among the users of its
/// buffers, whose memory this allocates first. Each use gets its address. A failure leaves the
/// command unpublished.
Status addToGraph(Scheduler &Sched, DraftCommand &New, std::span<Use> Uses, bool IsBarrier);

} // namespace falx
