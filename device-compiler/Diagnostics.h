// How the device compiler words its errors.
#pragma once

#include "format/Image.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Error.h"

#include <string>

namespace falx::compiler {

inline llvm::Error failure(const llvm::Twine &Message) { return llvm::createStringError(Message); }

/// A symbol or a kernel's name as the user wrote it, in quotes.
inline std::string readable(llvm::StringRef Symbol) {
  const std::string Demangled = llvm::demangle(format::withoutSuffix(Symbol));
  llvm::StringRef Name = Demangled;
  Name.consume_front("typeinfo name for ");
  return ("'" + Name + "'").str();
}

} // namespace falx::compiler
