// Says which atomics may use the instructions that work only on the GPU's own memory.
#pragma once

#include "device-compiler/TargetCompiler.h"

namespace falx::compiler::amd {

/// Some native atomics silently do nothing on host or shared memory, so LLVM makes each a
/// compare-and-swap loop unless it is promised device memory. This promises it for the atomics that
/// go through an accessor or a pointer that is assumed to be on the device, or for all of them if
/// the user says so. The kernel is flattened, and not yet lowered.
void describeAtomics(Kernel &K, const Unit &Work);

} // namespace falx::compiler::amd
