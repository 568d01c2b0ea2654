#include "clang-plugin/emit/CompileErrors.h"

#include "clang-plugin/passes/Findings.h"
#include "device-compiler/Diagnostics.h"

#include "clang/Frontend/CommandLineSourceLoc.h"

using namespace clang;

namespace falx::plugin {

/// `Place` is "file.cpp:12:5". If no such file was read, as after -ffile-prefix-map, it becomes a
/// part of the text.
static void reportAt(decltype(error) &Report, SourceManager &Sources, const std::string &Place,
                     const std::string &Text) {
  const auto Parsed = ParsedSourceLocation::FromString(Place);
  SourceLocation Where;
  if (const auto File = Sources.getFileManager().getOptionalFileRef(Parsed.FileName))
    Where =
        Sources.translateFileLineCol(*File, std::max(Parsed.Line, 1u), std::max(Parsed.Column, 1u));
  Report(Sources.getDiagnostics(), Where,
         Where.isValid() || Place.empty() ? Text : Place + ": " + Text);
}

void reportCompileError(SourceManager &Sources, const header::Unit &Described,
                        llvm::Error Problem) {
  const auto Cause = compiler::CompileError::from(std::move(Problem));
  const auto Kernel = llvm::find_if(
      Described.Kernels, [&](const header::Kernel &Each) { return Each.Name == Cause.Kernel; });
  if (Kernel == Described.Kernels.end())
    return reportAt(error, Sources, Cause.Place, Cause.Message);
  const std::string KernelPlace = Kernel->Location + ":1";
  reportAt(error, Sources, Cause.Place.empty() ? KernelPlace : Cause.Place, Cause.Message);
  reportAt(note, Sources, KernelPlace, "in the kernel " + compiler::readable(Kernel->Name));
}

} // namespace falx::plugin
