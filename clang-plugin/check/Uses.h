// Reads one function for what matters in device code.
#pragma once

#include "clang-plugin/check/TypeFeatures.h"

namespace clang {
class VarDecl;
} // namespace clang

namespace falx::plugin {

struct Uses {
  struct Reference {
    /// A function, or a constant that may hold the addresses of some.
    const clang::ValueDecl *Target;
    clang::SourceLocation Place;
  };

  /// Something that a device cannot do.
  struct Problem {
    /// What must be left after simplifying the kernel for this to be an error.
    enum Kind {
      /// Any of the function's code.
      InFunction,
      Throw,
      Allocation,
      /// The function, as one that is called and not inlined.
      Recursion,
      /// Always an error, since Clang cannot generate the code.
      X86Intrinsic
    };
    std::string Text;
    clang::SourceLocation Place;
    Kind What = InFunction;
  };

  /// Something that the code relies on in the layout of a class outside the SYCL library.
  struct Layout {
    /// `Member` without a field means the places of the bases.
    enum Kind { Member, Size, Whole };
    const clang::CXXRecordDecl *Class;
    Kind What;
    const clang::FieldDecl *Field = nullptr;
  };

  std::vector<Reference> References;
  std::vector<Problem> Problems;
  /// As falx_kernel_record::required_aspects.
  std::uint64_t Aspects = 0;

  std::vector<Layout> Layouts;
  /// The classes that it takes raw memory for, where that may have come from the host.
  std::vector<clang::QualType> CastTargets;
  /// What the device globals and specialization constants that it uses hold.
  std::vector<clang::QualType> GlobalValues;
};

/// Whether the host can change a global variable, so that a device's copy would go stale.
bool isWritable(const clang::VarDecl &Variable);

/// Passes over what never runs on a device: unevaluated operands, constant expressions, discarded
/// branches and exception handlers. Only the pass for one GPU `HasAssembly`.
Uses findUses(const clang::FunctionDecl &Definition, TypeFeatures &Features, bool HasAssembly);

/// The functions whose addresses are in the value of a constant, as in a table for std::visit.
Uses findUses(const clang::VarDecl &Constant);

} // namespace falx::plugin
