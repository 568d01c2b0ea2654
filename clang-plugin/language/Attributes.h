// SYCL_EXTERNAL and the kernel attributes, such as [[sycl::reqd_work_group_size]].
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace falx::plugin {

void acceptKernelAttributes(clang::Preprocessor &PP);

/// Moves the attributes that follow a method's parameters from its type to the method, where
/// instantiating a template substitutes their arguments.
void adoptKernelAttributes(const clang::CXXRecordDecl &Class);

/// The arguments of the attribute `Name`, if the function has it. One that is no constant
/// integer is reported.
std::optional<llvm::SmallVector<std::int64_t, 3>>
kernelAttribute(const clang::FunctionDecl &Function, llvm::StringRef Name);

bool isSyclExternal(const clang::FunctionDecl &Function);

} // namespace falx::plugin
