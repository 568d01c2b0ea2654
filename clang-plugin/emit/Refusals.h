// Judges a kernel by the code that can run.
//
// Libraries are full of branches that throw, allocate or recurse, and that a given kernel never
// takes. So each such place gets a mark in the IR: a call to a function that nothing defines. The
// device compiler inlines and simplifies the kernel, and only a mark that is left is an error.
#pragma once

#include "clang-plugin/check/CallGraph.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace falx::plugin {

/// Marks the suspects in the module that `Generator` has emitted.
void markSuspects(const CallGraph &Calls, clang::CodeGenerator &Generator);

/// Once that module has become kernel IR, reports those that are still in it.
void reportSuspects(CallGraph &Calls, clang::CodeGenerator &Generator);

} // namespace falx::plugin
