// The plugin's arguments, each given to Clang as -fplugin-arg-falx-NAME[=VALUE].
#pragma once

#include "device-compiler/Compiler.h"

#include <optional>

namespace falx::plugin {

struct Options {
  /// From offload-arch.
  std::vector<compiler::Target> Chosen;
  /// Whether offload-arch has "native".
  bool WantsInstalledGpus = false;
  /// The program that lists this machine's GPUs, or empty for LLVM's own.
  std::string GpuLister;
  /// Whether a file may do without portable code if that does not compile.
  bool GpusSuffice = false;
  /// Whether to leave the CPU's code to the JIT, unless a CPU is among `Chosen`.
  bool NoCpuImage = false;
  /// The folder of save-images, or empty.
  std::string SaveTo;
  bool Checked = false;
  bool UnsafeAtomics = false;
  /// For nd-range kernels that require none, or zero.
  unsigned SubGroupSize = 0;
  /// From device-flag: each -D and -U, and the last -O.
  std::vector<std::string> DeviceMacros;
  std::optional<unsigned> DeviceOptLevel;
  /// Empty if Clang compiles the host code.
  std::string HostCompiler;
  std::vector<std::string> HostOptions;
  /// Clang's -mllvm options, which the device compiler follows too.
  std::vector<std::string> LlvmOptions;

  static llvm::Expected<Options> parse(llvm::ArrayRef<std::string> Arguments);
};

} // namespace falx::plugin
