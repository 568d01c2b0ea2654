// The matrix instructions of AMD GPUs: MFMA on CDNA, and WMMA on RDNA 3 and 4.
#pragma once

#include "device-compiler/amd/TargetId.h"
#include "device-compiler/matrix/Hardware.h"

#include <memory>

namespace falx::compiler::amd {

/// The instructions serve only a sub-group that is a wave of the processor's usual size.
std::unique_ptr<matrix::Hardware> matrixHardware(const TargetId &Id, unsigned SubGroupSize);

} // namespace falx::compiler::amd
