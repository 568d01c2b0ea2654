// Allocation, copies and fills on the CPU device.
#pragma once

#include "runtime/backends/Backend.h"
#include "runtime/backends/cpu/CpuStream.h"

namespace falx::cpu {

/// Aligned to 256 bytes. Null if there is not enough memory.
void *allocateMemory(std::size_t Bytes);
void freeMemory(void *Memory, std::size_t Bytes);

/// These add an operation to the stream, unless the work is small and can be done at once. They
/// return whether they added one.
bool addCopy(CpuStream &Stream, const Copy &Work);
bool addFill(CpuStream &Stream, const Fill &Work);

} // namespace falx::cpu
