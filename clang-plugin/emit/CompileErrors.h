// Shows the device compiler's errors at the user's line.
#pragma once

#include "integration-header-gen/Description.h"

#include "clang/Basic/SourceManager.h"

namespace falx::plugin {

/// The error goes at the line that the device compiler blames, or else at the kernel's.
void reportCompileError(clang::SourceManager &Sources, const header::Unit &Described,
                        llvm::Error Problem);

} // namespace falx::plugin
