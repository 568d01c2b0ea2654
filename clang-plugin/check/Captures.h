// The rules for what a kernel may capture.
#pragma once

#include "clang-plugin/describe/Kernels.h"

namespace clang {
class Sema;
} // namespace clang

namespace falx::plugin {

class TypeFeatures;

/// Reports each capture of the function object that a device cannot use.
void checkCaptures(clang::Sema &Semantics, TypeFeatures &Features,
                   const clang::CXXRecordDecl &Function);

} // namespace falx::plugin
