// Runs Clang a second time over the host's input, as a compiler for devices.
#pragma once

#include "clang-plugin/passes/Findings.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/thread.h"

namespace clang {
class CompilerInstance;
class CompilerInvocation;
class FrontendAction;
} // namespace clang

namespace falx::plugin {

/// It has a thread of its own, and shares nothing with the host pass once it is made.
class DevicePass {
public:
  DevicePass(clang::CompilerInstance &Host, bool Checked,
             std::unique_ptr<clang::FrontendAction> Action);
  ~DevicePass();

  /// Waits for the action to end. The first call also tells the host's dependency file (-MD) of
  /// every file that the pass read.
  void finish();

  // Valid once it has finished.
  llvm::ArrayRef<Finding> findings() const { return Findings; }
  llvm::ArrayRef<std::string> files() const { return Files; }

private:
  /// Returns whether it got as far as parsing.
  bool run(std::shared_ptr<clang::CompilerInvocation> Invocation);

  clang::CompilerInstance &Host;
  std::unique_ptr<clang::FrontendAction> Action;
  std::vector<Finding> Findings;
  std::vector<std::string> Files;
  llvm::StringSet<> SystemFiles;
  llvm::thread Worker;
};

} // namespace falx::plugin
