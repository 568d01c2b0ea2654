// The plugin's part in the host pass. sycl.hpp drives it with two pragmas: the first starts the
// device pass, and the second waits for that and reads its integration header.
#include "clang-plugin/describe/Layout.h"
#include "clang-plugin/emit/DeviceUnit.h"
#include "clang-plugin/emit/Images.h"
#include "clang-plugin/language/Language.h"
#include "clang-plugin/passes/DeviceBuild.h"
#include "integration-header-gen/Header.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace falx::plugin {
namespace {

class PragmaAction : public PragmaHandler {
public:
  PragmaAction(StringRef Name, std::function<void(SourceLocation)> Action)
      : PragmaHandler(Name), Action(std::move(Action)) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Pragma, Token &) override {
    PP.DiscardUntilEndOfDirective();
    Action(Pragma.Loc);
  }

private:
  std::function<void(SourceLocation)> Action;
};

class PrecompileAction : public GeneratePCHAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Device,
                                                 StringRef File) override {
    std::vector<std::unique_ptr<ASTConsumer>> Parts;
    Parts.push_back(extendLanguage(Device.getPreprocessor()));
    Parts.push_back(GeneratePCHAction::CreateASTConsumer(Device, File));
    return Parts.back() ? std::make_unique<MultiplexConsumer>(std::move(Parts)) : nullptr;
  }
};

std::unique_ptr<FrontendAction> makePrecompileAction(DeviceBuild &, DevicePass &) {
  return std::make_unique<PrecompileAction>();
}

class HostConsumer : public ASTConsumer {
public:
  HostConsumer(CompilerInstance &Host, Options Given)
      : Host(Host), PP(Host.getPreprocessor()), Given(std::move(Given)),
        Language(extendLanguage(PP)), Player(PP) {}

  ASTMutationListener *GetASTMutationListener() override {
    return Language->GetASTMutationListener();
  }

  void Initialize(ASTContext &) override {
    PP.AddPragmaHandler("falx", new PragmaAction("device_pass", [this](auto) { start(); }));
    // A kernel has a record only in the file that uses the header, and is instantiated there.
    if (isPrecompiling()) {
      Host.getLangOpts().PCHInstantiateTemplates = false;
      return;
    }
    PP.AddPragmaHandler(
        "falx", new PragmaAction("integration_header", [this](auto Place) { integrate(Place); }));
    if (!Host.getPreprocessorOpts().ImplicitPCHInclude.empty())
      PP.setPredefines(PP.getPredefines() + "\n#ifdef FALX_KERNEL_TABLE\n"
                                            "#pragma falx integration_header\n#endif\n");
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (!Device)
      return;
    Device->finish();
    if (isPrecompiling())
      return finishPrecompiling();
    DiagnosticsEngine &Engine = Context.getDiagnostics();
    if (Engine.hasUncompilableErrorOccurred())
      return;
    const std::vector<Finding> Findings = Device->findings();
    Player.replay(Findings);
    if (hasError(Findings))
      return;
    const std::vector<KernelDecl> Kernels = findKernels(Context);
    // The passes for other targets would most likely repeat an error.
    for (const DevicePass &Pass : Device->passes())
      if (!Engine.hasUncompilableErrorOccurred())
        compareLayouts(Kernels, Pass);
  }

private:
  bool isPrecompiling() const {
    return Host.getFrontendOpts().ProgramAction == frontend::GeneratePCH;
  }

  bool isPreprocessed() const {
    return Host.getFrontendOpts().Inputs.front().getKind().isPreprocessed();
  }

  void start() {
    if (Device || isPreprocessed())
      return;
    if (isPrecompiling())
      Device.emplace(Host, Given, makePrecompileAction, DeviceBuild::Passes::PortableOnly);
    else
      Device.emplace(Host, Given, makeDeviceAction);
  }

  /// A file that uses the header must see it test a target's macros, so it must read the source.
  void finishPrecompiling() {
    if (Device->passes().front().Tested.any())
      (void)llvm::sys::fs::remove(Device->precompiledOutput());
  }

  void integrate(SourceLocation Place) {
    if (isPreprocessed())
      return error(Host.getDiagnostics(), Place,
                   "a preprocessed file has lost its device code; compile the source itself, "
                   "without -save-temps or distcc");
    start();
    Device->finish();
    if (std::exchange(IsIntegrated, true) || hasError(Device->findings()))
      return;

    const header::Unit Described = Device->merged();
    const std::string Text = header::write(Described);
    if (llvm::Error Problem = save(Given, Described, "h", Text))
      error(Host.getDiagnostics(), {}, toString(std::move(Problem)));
    const FileID Header = Host.getSourceManager().createFileID(
        llvm::MemoryBuffer::getMemBufferCopy(Text, "<integration header>"), SrcMgr::C_System, 0, 0,
        Place);
    PP.EnterSourceFile(Header, nullptr, Place);
  }

  CompilerInstance &Host;
  Preprocessor &PP;
  const Options Given;
  const std::unique_ptr<ASTConsumer> Language;
  const FindingPlayer Player;
  std::optional<DeviceBuild> Device;
  bool IsIntegrated = false;
};

class HostPlugin : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  /// Clang offers the plugin to the device pass too.
  bool ParseArgs(const CompilerInstance &Host, const std::vector<std::string> &Arguments) override {
    if (Host.getLangOpts().SYCLIsDevice || !Host.getLangOpts().CPlusPlus)
      return false;
    if (!Host.getLangOpts().SYCLIsHost) {
      error(Host.getDiagnostics(), {}, "the Falx plugin needs '-Xclang -fsycl-is-host'; add that");
      return false;
    }
    if (llvm::Error Problem = Options::parse(Arguments).moveInto(Given)) {
      error(Host.getDiagnostics(), {}, toString(std::move(Problem)));
      return false;
    }
    Given.LlvmOptions = Host.getFrontendOpts().LLVMArgs;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Host, StringRef) override {
    return std::make_unique<HostConsumer>(Host, std::move(Given));
  }

  Options Given;
};

const FrontendPluginRegistry::Add<HostPlugin> Registered("falx", "compiles SYCL kernels");

} // namespace
} // namespace falx::plugin
