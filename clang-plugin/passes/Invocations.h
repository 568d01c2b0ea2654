// Derives the settings of a device pass from those of the host pass.
#pragma once

#include "clang-plugin/Options.h"

#include <memory>

namespace clang {
class CompilerInstance;
class CompilerInvocation;
} // namespace clang

namespace falx::plugin {

/// Which of the host's feature macros, such as __SSE2__, a pass goes without. Libraries test them
/// to choose between x86 intrinsics and plain C++. Those of AVX go last, as they often decide the
/// alignment of classes too.
enum class HiddenFeatures { None, Sse, All };

/// Once it is made it does not refer to the host pass, and any thread may use it.
class Invocations {
public:
  Invocations(clang::CompilerInstance &Host, const Options &Given);

  /// Reads the source of a precompiled header, if the host uses one.
  std::shared_ptr<clang::CompilerInvocation> fromSource(HiddenFeatures Hidden) const;

  /// Uses the portable pass's own precompiled header. Null if there is none.
  std::shared_ptr<clang::CompilerInvocation> precompiled() const { return Precompiled; }

  /// Where a pass that precompiles a header puts it.
  std::string precompiledOutput() const;

private:
  std::shared_ptr<clang::CompilerInvocation> FromSource, Precompiled;
};

} // namespace falx::plugin
