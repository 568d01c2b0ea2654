// Checks the kernels that the device pass found, and describes them for the integration header.
#pragma once

#include "clang-plugin/describe/Kernels.h"

namespace clang {
class Sema;
} // namespace clang

namespace falx::plugin {

class CallGraph;
class DeviceBuild;
struct DevicePass;
class TypeFeatures;

/// Gives `Pass` the kernels, the classes that they share with the host, and the names that differ
/// from the mangled ones.
void describeKernels(clang::Sema &Semantics, llvm::ArrayRef<KernelDecl> Kernels, CallGraph &Calls,
                     TypeFeatures &Features, const DeviceBuild &Build, DevicePass &Pass);

} // namespace falx::plugin
