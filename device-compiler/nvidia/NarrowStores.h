// Works round a fault in NVIDIA's compiler of PTX, seen in CUDA 13.0.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace falx::compiler::nvidia {

/// A store of part of a register must take its low bits. If the register holds a floating-point
/// result, the driver converts that to an integer instead. This masks such a register first.
std::string maskNarrowStores(llvm::StringRef Ptx);

} // namespace falx::compiler::nvidia
