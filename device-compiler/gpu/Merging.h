// Has one thread block do the work of several, in a variant of a short kernel.
//
// A GPU starts only so many blocks a second, and a thread with one load under way cannot keep
// memory busy. A merged block first issues the loads of all its parts, and then finishes each in
// turn.
#pragma once

#include "device-compiler/gpu/Lowering.h"

namespace falx::compiler::gpu {

struct Merge {
  unsigned Blocks = 1;
  unsigned Axis = 0;
  /// Whether the last merged block may have fewer parts.
  bool IsRagged = true;
  /// How much a thread may load ahead for each part.
  unsigned BytesAhead = 0;
  /// Whether the parts are worth a copy of the code each.
  bool Unrolls = false;
};

/// Nothing unless a merge is safe, and likely to pay under `Work.Assumptions`. `K` is optimised.
std::optional<Merge> planMerge(const Kernel &K, const Unit &Work);

void mergeBlocks(Kernel &K, const Merge &Plan, const Vendor &Gpu);

} // namespace falx::compiler::gpu
