// Commands that hand a stream to the program, and queues whose stream it holds.
#pragma once

#include "runtime/memory/Buffer.h"
#include "runtime/scheduler/Queue.h"

#include <falx/native.h>

/// Lasts for one call of the program's function.
struct falx_interop {
  falx::Device &Where;
  void *Stream = nullptr;
  std::span<const falx::Ref<falx::Access>> Required;
};

namespace falx {

bool hasNativeStreams(const Device &Where);

/// As submit, for the native kinds too, and behind what the program has put on the queue's stream.
Status submitWithInterop(Queue &Source, const falx_command &Given, falx_event **Handle);

/// If the program holds the queue's stream, adds a command that ends with the work there.
Status coverNativeWork(Queue &Source);

/// Whether the program holds the queue's stream, and that is busy.
bool hasNativeWork(Queue &Source);

/// A command that ends once `Marker` fires and the queue's earlier work is done. The queue must
/// have no command that is not yet on its stream.
Status followMarker(Queue &Source, MarkerId Marker, falx_event **Handle);

/// Whether this thread is inside the function of a FALX_COMMAND_NATIVE.
bool isInNativeCommand();

} // namespace falx
