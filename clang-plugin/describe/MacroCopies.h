// A macro that repeats its argument makes several lambdas from one piece of text. The passes can
// pair those only by their order, which is a guess if the macro makes more of them in one pass.
#pragma once

#include "clang-plugin/describe/Kernels.h"

namespace falx::plugin {

/// For each lambda in a macro, and each function that holds it, the number of kernels that it
/// makes.
using MacroCopies = llvm::StringMap<unsigned>;

MacroCopies countMacroCopies(llvm::ArrayRef<KernelDecl> Kernels);

/// In the host pass, warns of each lambda that makes another number of kernels in `OnDevice`.
/// `Device` names that side for messages, as "the device" or "gfx942".
void compareMacroCopies(llvm::ArrayRef<KernelDecl> Kernels, const MacroCopies &OnDevice,
                        llvm::StringRef Device);

} // namespace falx::plugin
