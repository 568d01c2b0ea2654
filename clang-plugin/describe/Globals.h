// The variables of type device_global.
#pragma once

#include "integration-header-gen/Description.h"

namespace clang {
class CodeGenerator;
class VarDecl;
} // namespace clang

namespace falx::plugin {

/// Whether the variable is a device_global that a kernel may use.
bool isDeviceGlobal(const clang::VarDecl &Variable);

/// Describes those that the generator has emitted, and leaves them to the device compiler.
/// `FileHash` sets apart the variables of this file alone.
std::vector<header::Global> takeDeviceGlobals(clang::CodeGenerator &Generator,
                                              std::uint64_t FileHash);

} // namespace falx::plugin
