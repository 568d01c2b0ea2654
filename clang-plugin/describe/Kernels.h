// Finds the kernels of a translation unit. Both passes find them in the same way.
#pragma once

#include "clang/AST/Type.h"
#include "llvm/ADT/StringMap.h"

#include <falx/records.h>

namespace clang {
class FunctionTemplateDecl;
} // namespace clang

namespace falx::plugin {

/// An instantiation of sycl::detail::kernel_record.
struct KernelDecl {
  clang::QualType Name, Body;
  /// The user's function object.
  const clang::CXXRecordDecl *Function;
  falx_kernel_kind Kind;
  unsigned Dimensions;
  /// The mangled sycl::detail::entry_name, which identifies the kernel in either pass.
  std::string Key;
  /// What kernel properties require, by the name of the attribute that says the same.
  llvm::StringMap<llvm::SmallVector<std::int64_t, 3>> Properties = {};
};

/// Reports, and leaves out, a kernel that is not a class.
std::vector<KernelDecl> findKernels(clang::ASTContext &Context);

/// The instantiated definitions of the function template sycl::detail::`Name`.
std::vector<const clang::FunctionDecl *> instantiationsOf(clang::ASTContext &Context,
                                                          llvm::StringRef Name);

/// The type that is argument `Index` of an instantiated function template.
clang::QualType typeArgument(const clang::FunctionDecl &Instantiation, unsigned Index);

/// Whether the class is declared within namespace sycl.
bool isInSyclLibrary(const clang::CXXRecordDecl &Class);

/// `T` if the class is the SYCL library's `Template<T, ...>`, and otherwise null.
clang::QualType syclElement(const clang::CXXRecordDecl &Class, llvm::StringRef Template);

/// As __builtin_sycl_unique_stable_name.
std::string stableName(clang::ASTContext &Context, clang::QualType Type);

/// A file's name as records hold it, which follows -ffile-prefix-map.
std::string recordedPath(const clang::LangOptions &Language, llvm::StringRef Path);

/// A type as messages show it, in quotes.
std::string quoted(const clang::ASTContext &Context, clang::QualType Type);

} // namespace falx::plugin
