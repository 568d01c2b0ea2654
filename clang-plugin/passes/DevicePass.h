// One run of Clang over the host's input, as a compiler for devices.
#pragma once

#include "clang-plugin/describe/MacroCopies.h"
#include "clang-plugin/describe/SharedTypes.h"
#include "clang-plugin/passes/Findings.h"
#include "clang-plugin/passes/Invocations.h"
#include "clang-plugin/targets/TargetMacros.h"
#include "integration-header-gen/Description.h"

namespace clang {
class FrontendAction;
} // namespace clang

namespace falx::plugin {

struct DevicePass {
  /// The GPU whose macros, builtins and assembly it has. The portable pass has none.
  std::optional<compiler::Target> Gpu;
  HiddenFeatures Hidden = HiddenFeatures::None;
  /// The pass whose kernel records the object holds, if that is an earlier one.
  const DevicePass *Leader = nullptr;

  // What `run` finds.
  std::vector<Finding> Findings = {};
  TestedVendors Tested = {};
  /// Each file that it read, and whether that is a system header.
  std::vector<std::pair<std::string, bool>> Files = {};

  // What the action finds.
  header::Unit Described = {};
  std::vector<SharedType> SharedTypes = {};
  MacroCopies Copies = {};
  bool UsesX86Intrinsics = false;
  /// Only for -E.
  std::string Text = {};

  /// Needs a thread with as large a stack as Clang's own.
  void run(const Invocations &Settings, clang::FrontendAction &Action);

  bool hasFailed() const { return hasError(Findings); }
};

} // namespace falx::plugin
