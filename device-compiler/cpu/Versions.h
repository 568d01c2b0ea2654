// Chooses the versions of a kernel, and takes each from a work-item's code to a gang's.
#pragma once

#include "device-compiler/cpu/Steps.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace falx::compiler::cpu {

/// Consumes the item. The versions are ready for makeEntry.
std::vector<Gang> makeVersions(const Kernel &K, const Item &One, llvm::TargetMachine &Machine,
                               Isa Level, bool Optimise);

} // namespace falx::compiler::cpu
