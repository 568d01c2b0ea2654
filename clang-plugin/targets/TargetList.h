// Which targets a file is compiled for ahead of time.
#pragma once

#include "clang-plugin/Options.h"

namespace falx::plugin {

/// Adds the target with this name, unless the list has it.
llvm::Error addTarget(std::vector<compiler::Target> &Targets, llvm::StringRef Name);

struct TargetList {
  /// The chosen targets, or else this machine's GPUs. One CPU is always among them.
  std::vector<compiler::Target> Targets;
  /// A warning for the user, if this machine has a GPU that is missing from the list.
  std::string Gap;

  /// May run a program to find the GPUs, so it is worth making only for a file that has kernels.
  explicit TargetList(const Options &Given);
};

} // namespace falx::plugin
