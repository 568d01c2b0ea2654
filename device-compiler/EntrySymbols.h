// The symbols of kernels' entries, which are what profilers show.
#pragma once

#include "device-compiler/TargetCompiler.h"

namespace falx::compiler {

/// Sets each kernel's Symbol, and gives it to the entry.
///
/// A kernel's name is a mangled type. For a lambda that demangles to a line of SYCL's wrappers, of
/// which a profiler may show only the outermost. So such an entry is mangled as if it were a
/// function: "solver::step<float, line_12>" for a lambda on that line of solver::step<float>, and
/// "main::fill" for a name that is declared inside main. A name at namespace scope is kept.
void nameEntries(Unit &Work);

} // namespace falx::compiler
