// Gives the program the driver's streams and events, and makes queues and events of the program's.
#pragma once

#include "runtime/submit/Submitter.h"

namespace falx {

/// These four are falx_queue_native, falx_queue_from_native, falx_event_native and
/// falx_event_from_native.
Result<void *> shareStream(Queue &Q);
Result<falx_queue *> adoptStream(Scheduler &Sched, Context &Ctx, void *Native,
                                 AsyncHandler Handler);
Result<void *> nativeEvent(Command &Subject);
Status adoptEvent(const Submitter &TheSubmitter, Context &Ctx, void *Native, falx_event **Handle);

/// Whether the program holds the queue's stream, and that is busy.
bool hasNativeWork(Queue &Q);

} // namespace falx
