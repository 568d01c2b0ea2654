// The NVIDIA architectures that Falx compiles for.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace falx::compiler::nvidia {

struct Architecture {
  llvm::StringLiteral Name;
  /// The oldest PTX version that serves, so that the oldest drivers load the code.
  llvm::StringLiteral PtxFeature;
};

/// Oldest first. Scoped atomics need sm_70.
inline constexpr Architecture Architectures[] = {
    {"sm_70", "+ptx78"},  {"sm_72", "+ptx78"},  {"sm_75", "+ptx78"},  {"sm_80", "+ptx78"},
    {"sm_86", "+ptx78"},  {"sm_87", "+ptx78"},  {"sm_89", "+ptx78"},  {"sm_90", "+ptx78"},
    {"sm_100", "+ptx86"}, {"sm_103", "+ptx88"}, {"sm_110", "+ptx90"}, {"sm_120", "+ptx87"},
    {"sm_121", "+ptx88"}};

} // namespace falx::compiler::nvidia
