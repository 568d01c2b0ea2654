// Decides whether a program has so little code for a GPU that all of it can be loaded at once.
#pragma once

#include "runtime/programs/images/ImageSearch.h"

namespace falx {

struct DefinedKernel {
  const KernelIdentity *Identity;
  registry::Site Definition;
};

/// The kernels that were built ahead of time for the target, or none if the program is not small.
std::vector<DefinedKernel> kernelsOfSmallProgram(const CodeTarget &Target);

} // namespace falx
