// The rule for which loads and stores a gang can do with whole vectors. The estimate of costs and
// the code that emits accesses both follow it.
#pragma once

#include "device-compiler/cpu/common/Isa.h"
#include "device-compiler/cpu/plan/Shape.h"

#include <optional>

namespace llvm {
class Type;
} // namespace llvm

namespace falx::compiler::cpu {

/// Whether a vector of Ty is laid out like an array.
bool isPackable(llvm::Type *Ty);

/// If vector instructions can do this load or store for a whole gang, the distance from one lane's
/// element to the next, in elements. Zero means that one scalar access serves all lanes. If the
/// address is guarded, the answer holds for the gangs that pass the guard.
///
/// Masked says that some lanes may be inactive.
std::optional<int64_t> vectorStep(const llvm::Instruction &Access, Shape Address, bool Masked,
                                  Isa Level);

} // namespace falx::compiler::cpu
