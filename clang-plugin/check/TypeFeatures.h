// What using a type asks of a device.
#pragma once

#include "clang/AST/Type.h"

namespace falx::plugin {

class TypeFeatures {
public:
  struct Needs {
    /// As falx_kernel_record::required_aspects.
    std::uint64_t Aspects = 0;
    /// A device cannot read the host's 80-bit format.
    bool HasLongDouble = false;

    void operator|=(const Needs &More) {
      Aspects |= More.Aspects;
      HasLongDouble |= More.HasLongDouble;
    }
  };

  /// Covers elements, bases and members, but not what a pointer points to.
  Needs of(clang::QualType Type);

private:
  Needs ofClass(const clang::CXXRecordDecl &Class);

  llvm::DenseMap<const clang::CXXRecordDecl *, Needs> Known;
};

/// Why a kernel cannot use a type that has a long double, and what to do.
std::string longDoubleProblem(const clang::ASTContext &Context, clang::QualType Type);

} // namespace falx::plugin
