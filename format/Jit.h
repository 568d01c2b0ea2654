// What the device compiler is asked, by the plugin or by the runtime, and what it answers. All
// three ship together, so this is not a stored format.
#pragma once

#include "format/Assumptions.h"
#include "format/Image.h"

#include <span>
#include <string>
#include <string_view>

namespace falx::format {

/// The major version of the LLVM that the device compiler uses. It reads no later bitcode.
inline constexpr unsigned JitLlvmVersion = 22;

struct JitConstant {
  std::string_view Name;
  std::string_view Bytes;
};

struct JitRequest {
  /// Payloads of kernel IR images. The first holds the kernels, and the rest its imports.
  std::span<const std::string_view> Modules;
  std::span<const std::string_view> Kernels;
  std::span<const JitConstant> Constants;
  std::string_view Triple;
  /// As format::key::Arch.
  std::string_view Arch;
  /// AMD only.
  unsigned CodeObject = CodeObjectVersion;
  /// A kernel that needs an import, or a sub-group size that the target lacks, is left out of the
  /// image. Otherwise it is an error.
  bool AheadOfTime = false;
  /// GPUs only, and for one kernel. The code serves only the launches for which these hold.
  std::span<const Assumption> Assumptions = {};
};

struct JitReply {
  enum Outcome { Compiled, Failed, NotStarted } Result = Failed;
  /// The image if there is one, and otherwise why not.
  std::string Text;
  /// The line at fault, as "file.cpp:12:5", if that is known.
  std::string Place = {};
  /// What the compiler wrote to standard error.
  std::string Printed = {};
};

} // namespace falx::format
