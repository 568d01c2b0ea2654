// Where the parts of a kernel's argument lie.
#pragma once

#include "clang-plugin/describe/Kernels.h"
#include "integration-header-gen/Description.h"

namespace falx::plugin {

struct DevicePass;

/// What a field is called, and where: for a lambda, the variable that it captures.
struct FieldSource {
  std::string Name;
  clang::SourceLocation Place;
  bool IsImplicitThis = false;
};
FieldSource sourceOf(const clang::FieldDecl &Field);

/// Sets the argument's size, alignment, slots and captures.
void describeLayout(const KernelDecl &Kernel, header::Kernel &Out);

/// In the host pass, reports each kernel that `Pass` laid out otherwise, and each class that it
/// shares with the host and laid out otherwise. The leading pass must also have seen every kernel.
void compareLayouts(llvm::ArrayRef<KernelDecl> Kernels, const DevicePass &Pass);

} // namespace falx::plugin
