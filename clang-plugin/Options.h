// The plugin's arguments, each given to Clang as -fplugin-arg-falx-NAME[=VALUE].
#pragma once

#include "device-compiler/Compiler.h"

namespace falx::plugin {

struct Options {
  /// From offload-arch.
  std::vector<compiler::Target> Chosen;
  /// The folder of save-images, or empty.
  std::string SaveTo;
  bool Checked = false;
  bool UnsafeAtomics = false;
  /// Empty if Clang compiles the host code.
  std::string HostCompiler;
  std::vector<std::string> HostOptions;
  /// Clang's -mllvm options, which the device compiler follows too.
  std::vector<std::string> LlvmOptions;

  static llvm::Expected<Options> parse(llvm::ArrayRef<std::string> Arguments);

  /// The targets to build ahead of time, with a CPU among them. It may run a program to find this
  /// machine's GPUs.
  std::vector<compiler::Target> targets() const;
};

} // namespace falx::plugin
