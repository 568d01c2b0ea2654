// What a kernel's compiled code says about itself.
#pragma once

#include "tools/falx-inspect/Catalogue.h"

namespace llvm {
class MCSubtargetInfo;
} // namespace llvm

namespace falx::inspect {

/// From the metadata of an AMD code object.
struct Registers {
  /// `Vector` includes the accumulation registers, as the hardware counts them.
  unsigned Vector = 0, Accumulation = 0, Scalar = 0;
  unsigned VectorSpills = 0, ScalarSpills = 0;
  /// The work-group size that the registers were budgeted for, and whether it is the only one.
  unsigned MaxGroupSize = 0;
  bool FixesGroupSize = false;
};

llvm::Expected<Registers> readRegisters(const ImageView &CodeObject, llvm::StringRef Symbol);

/// The size of the kernel's functions in an AMD or CPU image.
llvm::Expected<uint64_t> codeBytes(const ImageView &Holder, llvm::StringRef Symbol);

/// The kernel's instructions, with its source lines if it has debug information.
llvm::Expected<std::string> disassemble(const Code &Compiled, llvm::StringRef Symbol);

/// LLVM's description of the processor that runs an AMD or CPU image.
llvm::Expected<std::unique_ptr<llvm::MCSubtargetInfo>> processorOf(const Code &Compiled);

} // namespace falx::inspect
