// How the device compiler words its errors.
#pragma once

#include "format/Image.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Error.h"

#include <string>

namespace falx::compiler {

/// Why an image could not be made.
class [[gnu::visibility("default")]] CompileError : public llvm::ErrorInfo<CompileError> {
public:
  CompileError(std::string Message, std::string Place = {}, std::string Kernel = {})
      : Message(std::move(Message)), Place(std::move(Place)), Kernel(std::move(Kernel)) {}

  /// Any other kind of error gives only its message.
  static CompileError from(llvm::Error Problem);

  void log(llvm::raw_ostream &Out) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  std::string Message;
  /// The line at fault, as "file.cpp:12:5". If it is empty, the kernel's own line serves.
  std::string Place;
  /// The symbol of the kernel at fault, which `compile` fills in. Empty if it is no one kernel.
  std::string Kernel;

  static char ID;
};

/// The user sees this at the kernel's line. Places.h has failureAt, for a finer one.
inline llvm::Error failure(const llvm::Twine &Message) { return llvm::createStringError(Message); }

/// A symbol or a kernel's name as the user wrote it, in quotes.
inline std::string readable(llvm::StringRef Symbol) {
  const std::string Demangled = llvm::demangle(format::withoutSuffix(Symbol));
  llvm::StringRef Name = Demangled;
  Name.consume_front("typeinfo name for ");
  return ("'" + Name + "'").str();
}

} // namespace falx::compiler
