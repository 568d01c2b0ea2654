// How the plugin reports errors, and how what a device pass reports reaches the user.
//
// All passes parse the same text, so they find the same ordinary mistakes. A device pass only
// stores its diagnostics. The host pass repeats the errors if it has none of its own, and the
// warnings about text that it did not read itself.
#pragma once

#include "clang/Basic/Diagnostic.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace falx::plugin {

void error(clang::DiagnosticsEngine &Engine, clang::SourceLocation Where, const llvm::Twine &Text);
void warning(clang::DiagnosticsEngine &Engine, clang::SourceLocation Where,
             const llvm::Twine &Text);
void note(clang::DiagnosticsEngine &Engine, clang::SourceLocation Where, const llvm::Twine &Text);

/// A diagnostic of a device pass.
struct Finding {
  struct Message {
    std::string Text;
    /// Empty if it has no place in a file.
    std::string File;
    unsigned Offset = 0;

    auto operator<=>(const Message &) const = default;
  };

  bool IsError = true;
  /// Clang's number for it, or zero if it is the plugin's.
  unsigned ClangId = 0;
  Message Main;
  std::vector<Message> Notes = {};
};

inline bool hasError(llvm::ArrayRef<Finding> Findings) {
  return llvm::any_of(Findings, [](const Finding &Each) { return Each.IsError; });
}

class FindingRecorder : public clang::DiagnosticConsumer {
public:
  /// `Arch` is the GPU that the pass is for, or empty.
  FindingRecorder(std::vector<Finding> &Findings, llvm::StringRef Arch)
      : Findings(Findings), Arch(Arch) {}
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Found) override;

private:
  std::vector<Finding> &Findings;
  const std::string Arch;
};

/// Repeats findings in the host pass. It must be made before that pass reads any text.
class FindingPlayer {
public:
  explicit FindingPlayer(clang::Preprocessor &PP);
  void replay(llvm::ArrayRef<Finding> Findings) const;

private:
  bool wasSkipped(const Finding::Message &Place) const;
  void replayWarning(const Finding &Found) const;

  clang::SourceManager &Sources;
  /// What #if has hidden from the host pass.
  std::shared_ptr<std::vector<clang::SourceRange>> Skipped;
};

} // namespace falx::plugin
