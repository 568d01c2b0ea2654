// Checks the kernels that the device pass found, and describes them for the integration header.
#pragma once

#include "clang-plugin/describe/Kernels.h"
#include "integration-header-gen/Description.h"

namespace clang {
class Sema;
} // namespace clang

namespace falx::plugin {

class CallGraph;
class TypeFeatures;

/// Adds the kernels, and the names that differ from the mangled ones. `FileHash` sets this file's
/// own names apart from other files'.
void describeKernels(clang::Sema &Semantics, llvm::ArrayRef<KernelDecl> Kernels, CallGraph &Calls,
                     TypeFeatures &Features, std::uint64_t FileHash, header::Unit &Out);

} // namespace falx::plugin
