// Names types for a host compiler other than Clang, which has no stable name for a type.
#pragma once

#include "clang-plugin/describe/Kernels.h"
#include "integration-header-gen/Description.h"

namespace falx::plugin {

/// Gives each kernel of `Out` the spelling of its name, and declares what that mentions. Reports a
/// name that a header cannot declare.
void spellKernelNames(llvm::ArrayRef<KernelDecl> Kernels, header::Unit &Out);

} // namespace falx::plugin
