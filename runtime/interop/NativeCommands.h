// Commands that hand a stream to a function of the program's.
#pragma once

#include "runtime/submit/Submitter.h"

#include <falx/native.h>

/// Lasts for one call of the program's function.
struct falx_interop {
  falx::Device &Dev;
  void *NativeStream = nullptr;
  /// The accessors that the command requires, each with the address of its memory.
  std::vector<std::pair<const falx_access *, void *>> Required = {};
};

namespace falx {

inline bool isNativeCommand(falx_command_kind Kind) {
  return Kind == FALX_COMMAND_NATIVE || Kind == FALX_COMMAND_NATIVE_TASK;
}

/// As Submitter::submit, for those two kinds.
Status submitNative(const Submitter &TheSubmitter, Queue &Q, const falx_command &Given,
                    falx_event **Handle);

} // namespace falx
