// Turns what LLVM reports during one compile into a CompileError, at the user's line if it can.
#pragma once

#include "device-compiler/Diagnostics.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ErrorHandling.h"

namespace llvm {
class DiagnosticInfo;
class LLVMContext;
class Module;
} // namespace llvm

namespace falx::compiler {

/// LLVM has one handler of fatal errors for the whole process, so only one of these may exist.
class LlvmFailures {
public:
  /// LLVM cannot go on after a fatal error, so `OnFatal` must end the process.
  LlvmFailures(llvm::LLVMContext &Context, llvm::StringRef Arch,
               llvm::function_ref<void(llvm::Error)> OnFatal);

  /// Notes the lines of the assembly and the target's intrinsics in `M`, before the code generator
  /// consumes it.
  void rememberPlaces(llvm::Module &M);

  /// The first error that LLVM reported and went on from.
  llvm::Error takeError();

private:
  void report(const llvm::DiagnosticInfo &Diagnostic);
  void reportFatal(llvm::StringRef Reason) const;
  CompileError describe(llvm::StringRef Reason, uint64_t AssemblyNumber = 0) const;

  const std::string Arch;
  const llvm::function_ref<void(llvm::Error)> OnFatal;
  const llvm::ScopedFatalErrorHandler FatalHandler;
  /// By the number that rememberPlaces gave the assembly, which starts at 1.
  std::vector<std::string> AssemblyPlaces{""};
  llvm::StringMap<std::string> IntrinsicPlaces;
  std::optional<CompileError> First;
};

} // namespace falx::compiler
