// What each target's folder provides to the shared pipeline.
#pragma once

#include "device-compiler/Compiler.h"

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

struct Kernel {
  llvm::Function *Entry = nullptr;
  KernelTraits Traits;
  /// The pipeline sets UsesLog and UsesConstants, and the target fills in the rest.
  format::KernelFacts Facts;
  /// See format::key::Globals.
  std::vector<std::string> Globals = {};
  /// AMD only: whether an atomic would be faster if it were known to be in the GPU's own memory.
  bool GainsFromDeviceMemory = false;
  /// See format::key::Inputs.
  std::vector<format::Input> Inputs = {};
  /// See EntrySymbols.h.
  std::string Symbol = {};
};

/// Kernel IR, still with AMD's triple and address spaces, that holds only the wanted kernels.
/// Imports are linked, constants folded, and the functions that all targets share (complex
/// arithmetic, assert) defined. Builtins and the C maths library are left to the target.
struct Unit {
  llvm::Module &M;
  std::vector<Kernel> Kernels;
  Target For;
  Options Choices;
  /// AMD only.
  unsigned CodeObject = format::CodeObjectVersion;
  /// GPUs only. If there are any, there is one kernel.
  llvm::ArrayRef<format::Assumption> Assumptions = {};
};

struct TargetCode {
  std::string Payload;
  /// See format::key::Features.
  std::string Features;
};

class TargetCompiler {
public:
  virtual ~TargetCompiler() = default;

  virtual bool hasSubGroupSize(llvm::StringRef Arch, unsigned Size) const = 0;

  /// Consumes the module. Each kernel is exported under its Symbol.
  virtual llvm::Expected<TargetCode> compile(Unit &Work) const = 0;
};

const TargetCompiler &amdCompiler();
const TargetCompiler &nvidiaCompiler();
const TargetCompiler &cpuCompiler();

} // namespace falx::compiler
