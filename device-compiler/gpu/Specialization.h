// Optimises GPU entries, under what the runtime has learnt of their launches if it says.
#pragma once

#include "device-compiler/gpu/Lowering.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace falx::compiler::gpu {

/// Runs LLVM's pipeline on entries that `lower` has built, with `Work.Assumptions` folded in.
void optimizeEntries(Unit &Work, const Vendor &Gpu, llvm::TargetMachine &Machine,
                     unsigned OptLevel);

/// Follows the last optimisation, and lists each kernel's Inputs.
void finishEntries(Unit &Work, const Vendor &Gpu);

/// The value that is assumed for an input, or 0.
uint64_t assumedValue(const Unit &Work, format::Input Of);

/// The work-items of a group, or 0 if their number is not assumed.
unsigned assumedGroupItems(const Unit &Work);

} // namespace falx::compiler::gpu
