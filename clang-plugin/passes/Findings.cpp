#include "clang-plugin/passes/Findings.h"

#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

#include <set>

using namespace clang;

namespace falx::plugin {
namespace {

SourceLocation locate(const Finding::Message &Place, SourceManager &Sources) {
  const OptionalFileEntryRef File = Sources.getFileManager().getOptionalFileRef(Place.File);
  if (!File)
    return {};
  return Sources.getComposedLoc(Sources.getOrCreateFileID(*File, SrcMgr::C_User), Place.Offset);
}

Finding::Message messageOf(const Diagnostic &Found) {
  SmallString<128> Text;
  Found.FormatDiagnostic(Text);
  if (Found.getLocation().isInvalid())
    return {std::string(Text), {}, 0};
  const SourceManager &Sources = Found.getSourceManager();
  const auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Found.getLocation()));
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  return {std::string(Text), Entry ? Entry->getName().str() : "", Offset};
}

/// What follows one of Clang's own errors, which would be puzzling in code that the host accepts.
std::string explanation(StringRef Error, const std::string &Arch) {
  const bool NamesAmd = Error.contains("'__builtin_amdgcn_"),
             NamesNvidia = Error.contains("'__nvvm_");
  if (!Arch.empty())
    return " (in the device pass for " + Arch + ")";
  if (NamesAmd || NamesNvidia)
    return std::string(" (in the device pass for the CPU and the JIT; put it under #ifdef ") +
           (NamesAmd ? "__AMDGCN__" : "__NVPTX__") + ", and name the GPU with --offload-arch)";
  return " (in the device pass; put code for the host alone under #ifndef __SYCL_DEVICE_ONLY__)";
}

struct SkipRecorder : PPCallbacks {
  explicit SkipRecorder(std::shared_ptr<std::vector<SourceRange>> Skipped)
      : Skipped(std::move(Skipped)) {}
  void SourceRangeSkipped(SourceRange Range, SourceLocation) override { Skipped->push_back(Range); }

  std::shared_ptr<std::vector<SourceRange>> Skipped;
};

} // namespace

void error(DiagnosticsEngine &Engine, SourceLocation Where, const Twine &Text) {
  Engine.Report(Where, Engine.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << Text.str();
}

void warning(DiagnosticsEngine &Engine, SourceLocation Where, const Twine &Text) {
  Engine.Report(Where, Engine.getCustomDiagID(DiagnosticsEngine::Warning, "%0")) << Text.str();
}

void note(DiagnosticsEngine &Engine, SourceLocation Where, const Twine &Text) {
  Engine.Report(Where, Engine.getCustomDiagID(DiagnosticsEngine::Note, "%0")) << Text.str();
}

void FindingRecorder::HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Found) {
  Finding::Message Message = messageOf(Found);
  if (Level == DiagnosticsEngine::Note && !Findings.empty())
    return Findings.back().Notes.push_back(std::move(Message));
  const bool IsError = Level >= DiagnosticsEngine::Error;
  const bool IsClangs = Found.getID() < diag::DIAG_UPPER_LIMIT;
  if (IsError && (IsClangs || !Arch.empty()))
    Message.Text += explanation(Message.Text, Arch);
  Findings.push_back({IsError, IsClangs ? Found.getID() : 0, std::move(Message)});
}

FindingPlayer::FindingPlayer(Preprocessor &PP)
    : Sources(PP.getSourceManager()), Skipped(std::make_shared<std::vector<SourceRange>>()) {
  PP.addPPCallbacks(std::make_unique<SkipRecorder>(Skipped));
}

void FindingPlayer::replay(ArrayRef<Finding> Findings) const {
  // Replaying a finding reads its file, so the choice comes first.
  std::vector<const Finding *> Chosen;
  std::set<Finding::Message> Warned;
  for (const Finding &Found : Findings)
    if (Found.IsError ||
        ((!Found.ClangId || wasSkipped(Found.Main)) && Warned.insert(Found.Main).second))
      Chosen.push_back(&Found);

  DiagnosticsEngine &Engine = Sources.getDiagnostics();
  for (const Finding *Found : Chosen) {
    if (Found->IsError)
      error(Engine, locate(Found->Main, Sources), Found->Main.Text);
    else
      replayWarning(*Found);
    for (const Finding::Message &Each : Found->Notes)
      note(Engine, locate(Each, Sources), Each.Text);
  }
}

bool FindingPlayer::wasSkipped(const Finding::Message &Place) const {
  const OptionalFileEntryRef File = Sources.getFileManager().getOptionalFileRef(Place.File);
  if (!File)
    return false;
  return Sources.translateFile(*File).isInvalid() || llvm::any_of(*Skipped, [&](SourceRange Range) {
           const auto [Id, Begin] = Sources.getDecomposedLoc(Range.getBegin());
           return Sources.getFileEntryForID(Id) == &File->getFileEntry() && Begin <= Place.Offset &&
                  Place.Offset <= Sources.getFileOffset(Range.getEnd());
         });
}

/// With Clang's number it shows the name of its flag, and follows -Werror.
void FindingPlayer::replayWarning(const Finding &Found) const {
  DiagnosticsEngine &Engine = Sources.getDiagnostics();
  const SourceLocation Where = locate(Found.Main, Sources);
  if (!Found.ClangId)
    return warning(Engine, Where, Found.Main.Text);
  if (Engine.getDiagnosticLevel(Found.ClangId, Where) >= DiagnosticsEngine::Error)
    return error(Engine, Where, Found.Main.Text + " [-Werror]");
  Engine.Report(StoredDiagnostic(DiagnosticsEngine::Warning, Found.ClangId, Found.Main.Text,
                                 FullSourceLoc(Where, Sources), {}, {}));
}

} // namespace falx::plugin
