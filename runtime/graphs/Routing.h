// Sends each of the user's commands to a graph, or else towards the scheduler.
#pragma once

#include "runtime/scheduler/Queue.h"

namespace falx {

/// As falx_queue_submit.
Status submitOrRecord(Queue &Source, const falx_command &Given, falx_event **Handle);

/// Refuses a wait for a queue that records, and lets one cover the program's native work.
Status prepareWait(Queue &Source);

} // namespace falx
