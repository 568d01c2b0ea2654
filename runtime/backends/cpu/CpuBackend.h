// The back end that runs kernels on the machine's own cores.
#pragma once

#include "runtime/backends/Backend.h"

namespace falx::cpu {

/// Starts no thread. With `ThreadCount` 0 it uses the cores that affinity and control groups allow.
std::unique_ptr<Backend> open(unsigned ThreadCount = 0);

} // namespace falx::cpu
