// Links native code with LLD, inside this process.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace falx::compiler {

/// Links one ELF object, passing `Flags` to the linker. LLD resets all of LLVM's command-line
/// options, so this is the last step of a compile.
llvm::Expected<std::string> linkSharedObject(llvm::StringRef Object,
                                             llvm::ArrayRef<const char *> Flags = {});

} // namespace falx::compiler
