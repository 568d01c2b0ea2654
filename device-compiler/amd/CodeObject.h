// Generates and links the code object of an optimised module.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace falx::compiler::amd {

struct CodeObject {
  std::string Bytes;
  /// By the kernel's name.
  llvm::StringMap<llvm::amdhsa::kernel_descriptor_t> Descriptors;
};

/// Consumes the module. On CDNA 2 and later, a kernel whose registers just miss another wave on
/// each SIMD is generated again to fit, unless that takes scratch memory.
llvm::Expected<CodeObject> generate(llvm::Module &M, llvm::TargetMachine &Machine);

} // namespace falx::compiler::amd
