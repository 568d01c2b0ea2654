// How many waves of a kernel an AMD GPU keeps in flight.
#pragma once

#include "tools/falx-inspect/MachineCode.h"

namespace falx::inspect {

struct Occupancy {
  /// For each SIMD. No waves means that a work-group does not fit.
  unsigned Waves = 0, MaxWaves = 0;
  /// What allows no more, or nothing if the hardware is full.
  llvm::StringRef Limit;
};

/// `LocalBytes` is all the local memory of one work-group.
Occupancy occupancy(const llvm::MCSubtargetInfo &Gpu, const Registers &Used, unsigned GroupSize,
                    uint64_t LocalBytes);

} // namespace falx::inspect
