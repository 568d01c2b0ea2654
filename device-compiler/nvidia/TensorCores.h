// The matrix instructions of NVIDIA GPUs, from sm_75 on.
#pragma once

#include "device-compiler/matrix/Hardware.h"
#include "device-compiler/nvidia/Architectures.h"

#include <memory>

namespace falx::compiler::nvidia {

std::unique_ptr<matrix::Hardware> matrixHardware(const Architecture &Arch);

/// The driver would unroll a loop of products, whose many registers then halve the resident blocks.
void keepProductLoopsRolled(llvm::Function &Entry);

} // namespace falx::compiler::nvidia
