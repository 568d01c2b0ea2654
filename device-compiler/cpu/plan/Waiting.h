// Finds kernels in which one lane of a gang could wait for another.
#pragma once

#include "device-compiler/cpu/plan/Divergence.h"

namespace falx::compiler::cpu {

/// Whether some lanes may spin until others have run on, as they do at a lock. A gang would hang.
bool lanesMayWaitForEachOther(const Divergence &Flow);

} // namespace falx::compiler::cpu
