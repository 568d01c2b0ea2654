// Reads one function for what matters in device code.
#pragma once

#include "clang-plugin/check/TypeFeatures.h"

namespace clang {
class VarDecl;
} // namespace clang

namespace falx::plugin {

struct Uses {
  struct Reference {
    /// A function, or a global constant.
    const clang::ValueDecl *Target;
    clang::SourceLocation Place;
  };
  struct Problem {
    std::string Text;
    clang::SourceLocation Place;
  };

  std::vector<Reference> References;
  std::vector<Problem> Problems;
  /// As falx_kernel_record::required_aspects.
  std::uint64_t Aspects = 0;
};

/// Whether the host can change a global variable, so that a device's copy would go stale.
bool isWritable(const clang::VarDecl &Variable);

/// Passes over what never runs on a device: unevaluated operands, constant expressions, discarded
/// branches and exception handlers.
Uses findUses(const clang::FunctionDecl &Definition, TypeFeatures &Features);

} // namespace falx::plugin
