// Also defines the actions for -E and -M. Build tools decide from their output whether to compile
// a file again, so it must change with whatever the device pass sees.
#include "clang-plugin/host/PreprocessingAction.h"

#include "clang-plugin/passes/DeviceBuild.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace falx::plugin {

bool PreprocessingAction::usesSycl() const {
  return getCompilerInstance().getPreprocessor().isMacroDefined("FALX_KERNEL_TABLE");
}

void PreprocessingAction::preprocess() {
  Preprocessor &PP = getCompilerInstance().getPreprocessor();
  PP.IgnorePragmas();
  PP.EnterMainSourceFile();
  PP.LexTokensUntilEOF();
}

bool PreprocessingAction::ParseArgs(const CompilerInstance &Host,
                                    const std::vector<std::string> &) {
  const auto &Arguments = Host.getFrontendOpts().PluginArgs;
  if (const auto Ours = Arguments.find("falx"); Ours != Arguments.end())
    if (llvm::Error Problem = Options::parse(Ours->second).moveInto(Given))
      error(Host.getDiagnostics(), {}, toString(std::move(Problem)));
  return !Host.getDiagnostics().hasErrorOccurred();
}

std::unique_ptr<ASTConsumer> PreprocessingAction::CreateASTConsumer(CompilerInstance &, StringRef) {
  return nullptr;
}

namespace {

class PrintToString : public PreprocessorFrontendAction {
public:
  explicit PrintToString(std::string &Text) : Text(Text) {}

private:
  void ExecuteAction() override {
    PreprocessorOutputOptions Style;
    Style.ShowCPP = true;
    llvm::raw_string_ostream Out(Text);
    DoPrintPreprocessedInput(getCompilerInstance().getPreprocessor(), &Out, Style);
  }

  std::string &Text;
};

/// -M and -MM
class ListDependencies : public PreprocessingAction {
  void ExecuteAction() override {
    preprocess();
    if (usesSycl())
      DeviceBuild(getCompilerInstance(), Given, [](DeviceBuild &, DevicePass &) {
        return std::make_unique<PreprocessOnlyAction>();
      }).finish();
  }
};

/// -E
class Print : public PreprocessingAction {
  void ExecuteAction() override {
    CompilerInstance &Host = getCompilerInstance();
    const std::unique_ptr<raw_ostream> Out = Host.createDefaultOutputFile(/*Binary=*/false);
    if (!Out)
      return;
    PreprocessorOutputOptions Style = Host.getPreprocessorOutputOpts();
    Style.ShowCPP = true;
    DoPrintPreprocessedInput(Host.getPreprocessor(), Out.get(), Style);
    if (!usesSycl())
      return;

    DeviceBuild Device(Host, Given, [](DeviceBuild &, DevicePass &Pass) {
      return std::make_unique<PrintToString>(Pass.Text);
    });
    Device.finish();
    std::string Seen = FALX_VERSION;
    for (const DevicePass &Pass : Device.passes()) {
      Seen += Pass.Text;
      if (Style.ShowLineMarkers)
        mention(Pass, *Out);
    }
    for (const compiler::Target &For : Device.targets().Targets)
      Seen += ' ' + For.Arch;
    *Out << "#pragma falx fingerprint " << llvm::utohexstr(llvm::xxh3_64bits(Seen)) << '\n';
  }

  /// ccache learns from line markers which files to watch.
  void mention(const DevicePass &Pass, raw_ostream &Out) const {
    CompilerInstance &Host = getCompilerInstance();
    for (const auto &[Name, IsSystem] : Pass.Files) {
      const OptionalFileEntryRef File = Host.getFileManager().getOptionalFileRef(Name);
      if (File && !Host.getSourceManager().hasFileInfo(*File))
        Out << "# 1 \"" << Lexer::Stringify(Name) << "\"\n";
    }
  }
};

const FrontendPluginRegistry::Add<ListDependencies> AddList("falx-dependencies", "-M for SYCL");
const FrontendPluginRegistry::Add<Print> AddPrint("falx-preprocess", "-E for SYCL");

} // namespace
} // namespace falx::plugin
