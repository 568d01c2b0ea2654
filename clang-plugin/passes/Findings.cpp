#include "clang-plugin/passes/Findings.h"

#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace falx::plugin {

static SourceLocation locate(const Finding &Found, SourceManager &Sources) {
  const OptionalFileEntryRef File = Sources.getFileManager().getOptionalFileRef(Found.File);
  if (!File)
    return {};
  return Sources.getComposedLoc(Sources.getOrCreateFileID(*File, SrcMgr::C_User), Found.Offset);
}

void error(DiagnosticsEngine &Engine, SourceLocation Where, const Twine &Text) {
  Engine.Report(Where, Engine.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << Text.str();
}

void note(DiagnosticsEngine &Engine, SourceLocation Where, const Twine &Text) {
  Engine.Report(Where, Engine.getCustomDiagID(DiagnosticsEngine::Note, "%0")) << Text.str();
}

void FindingRecorder::HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Found) {
  const bool IsNote = Level == DiagnosticsEngine::Note;
  if (!IsNote)
    FollowsError = Level >= DiagnosticsEngine::Error;
  if (!FollowsError)
    return;

  SmallString<128> Text;
  Found.FormatDiagnostic(Text);
  const bool IsClangs = Found.getID() < diag::DIAG_UPPER_LIMIT;
  if (!IsNote && IsClangs)
    Text += " (in the device pass; put code for the host alone under #ifndef __SYCL_DEVICE_ONLY__)";
  Finding &Stored = Findings.emplace_back(Finding{IsNote, std::string(Text), {}, 0});
  if (Found.getLocation().isInvalid())
    return;
  const SourceManager &Sources = Found.getSourceManager();
  const auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Found.getLocation()));
  if (const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File)) {
    Stored.File = Entry->getName();
    Stored.Offset = Offset;
  }
}

void replay(ArrayRef<Finding> Findings, SourceManager &Sources) {
  for (const Finding &Found : Findings)
    (Found.IsNote ? note : error)(Sources.getDiagnostics(), locate(Found, Sources), Found.Text);
}

} // namespace falx::plugin
