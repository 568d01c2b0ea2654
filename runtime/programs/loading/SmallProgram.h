// Decides whether a program has so little code for a GPU that all of it can be loaded at once.
#pragma once

#include "runtime/programs/images/ImageSearch.h"

namespace falx {

struct DefinedKernel {
  const KernelIdentity *Identity;
  registry::Site Definition;
};

/// None if the program is not small. Kernels that need the JIT are left out unless they are few.
std::vector<DefinedKernel> kernelsOfSmallProgram(const CodeTarget &Target);

} // namespace falx
