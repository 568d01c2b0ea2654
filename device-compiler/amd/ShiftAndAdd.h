// Mends a wrong choice of instruction by LLVM's AMD code generator.
#pragma once

namespace falx::compiler::amd {

/// From now on, this process's AMD code generators run the pass that ShiftAndAdd.cpp describes.
void mendShiftAndAdd();

} // namespace falx::compiler::amd
