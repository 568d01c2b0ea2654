// Estimates that decide how wide a gang is.
#pragma once

#include "device-compiler/cpu/common/Isa.h"
#include "device-compiler/cpu/plan/Divergence.h"

namespace falx::compiler::cpu {

/// The width for a body whose lanes no sub-group operation ties together.
unsigned preferredWidth(const llvm::Function &Body, Isa Level);

/// Whether twice that width would hide latency, and still fit in the registers.
bool wantsDoubleWidth(const Divergence &Flow, Isa Level);

/// Whether a gang beats its work-items run one by one. It does not if it mostly gathers and
/// scatters.
bool vectorsPay(const Divergence &Flow, Isa Level);

} // namespace falx::compiler::cpu
