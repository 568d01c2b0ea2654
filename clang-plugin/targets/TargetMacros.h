// Notices when a file asks which kind of device it is compiled for.
#pragma once

#include "device-compiler/Compiler.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace falx::plugin {

/// The GPUs for which a file may read differently than it does in the portable pass.
struct TestedVendors {
  bool Amd = false, Nvidia = false;

  bool any() const { return Amd || Nvidia; }
  bool includes(const compiler::Target &For) const {
    return (Amd && For.Triple == format::AmdTriple) ||
           (Nvidia && For.Triple == format::NvidiaTriple);
  }
};

/// From now on, notes in `Tested` each #if or #define that mentions a target's macros or builtins.
void watchTargetMacros(clang::Preprocessor &PP, TestedVendors &Tested);

} // namespace falx::plugin
