// Checks what kernel IR still refers to outside itself.
#pragma once

#include "clang-plugin/check/CallGraph.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace falx::plugin {

/// Where the kernel or function with this symbol is defined.
using PlaceOfSymbol = llvm::function_ref<clang::SourceLocation(llvm::StringRef)>;

/// Reports each of `Imports` that is not SYCL_EXTERNAL, and each variable in the generator's module
/// that the host may change.
void checkImports(llvm::ArrayRef<std::string> Imports, CallGraph &Calls,
                  clang::CodeGenerator &Generator, PlaceOfSymbol PlaceOf);

} // namespace falx::plugin
