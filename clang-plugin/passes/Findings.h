// Errors: how the plugin reports them, and how those of the device pass reach the user.
//
// Both passes parse the same text, so they find the same ordinary mistakes. The device pass only
// stores its errors. The host pass repeats them if it has none of its own.
#pragma once

#include "clang/Basic/Diagnostic.h"

namespace falx::plugin {

void error(clang::DiagnosticsEngine &Engine, clang::SourceLocation Where, const llvm::Twine &Text);
void note(clang::DiagnosticsEngine &Engine, clang::SourceLocation Where, const llvm::Twine &Text);

/// An error or one of its notes.
struct Finding {
  bool IsNote = false;
  std::string Text;
  /// Empty if it has no place in a file.
  std::string File;
  unsigned Offset = 0;
};

/// Stores errors and their notes. Warnings are the host pass's to give.
class FindingRecorder : public clang::DiagnosticConsumer {
public:
  explicit FindingRecorder(std::vector<Finding> &Findings) : Findings(Findings) {}
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Found) override;

private:
  std::vector<Finding> &Findings;
  bool FollowsError = false;
};

void replay(llvm::ArrayRef<Finding> Findings, clang::SourceManager &Sources);

} // namespace falx::plugin
