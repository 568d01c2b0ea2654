#include "clang-plugin/passes/DevicePass.h"

#include "clang/Basic/Stack.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Support/BuryPointer.h"

using namespace clang;

namespace falx::plugin {
namespace {

constexpr const char *DeviceFlags[] = {"-triple", "amdgcn-amd-amdhsa", "-fsycl-is-device", "-x",
                                       "c++", "-O2", "-w", "-disable-free", "-discard-value-names",
                                       "-fno-caret-diagnostics",
                                       // ROCm before 6.3 loads no later version.
                                       "-mcode-object-version=5"};

/// The device pass's own precompiled header lies beside the host's.
constexpr const char *PrecompiledSuffix = ".device";

using Attempts = std::vector<std::shared_ptr<CompilerInvocation>>;

void copyLanguage(const CompilerInvocation &Host, CompilerInvocation &Device) {
  LangOptions &Language = Device.getLangOpts() = Host.getLangOpts();
  Language.SYCLIsHost = false;
  Language.SYCLIsDevice = Language.ConvergentFunctions = true;
  // Shared USM is both.
  Language.AtomicFineGrainedMemory = Language.AtomicRemoteMemory = true;
  Language.MathErrno = false;
  Language.OpenMP = Language.OpenMPSimd = 0;
  Language.OMPTargetTriples.clear();
  Language.Sanitize.clear();
  Language.SanitizeCoverage = false;
  Language.setStackProtector(LangOptions::SSPOff);
}

void copyCodeGeneration(const CodeGenOptions &Host, CodeGenOptions &Device) {
  Device.OptimizationLevel = Host.OptimizationLevel;
  Device.RelaxedAliasing = Host.RelaxedAliasing;
  Device.setFiniteLoops(Host.getFiniteLoops());
  Device.setDebugInfo(Host.getDebugInfo());
  Device.DwarfVersion = Host.DwarfVersion;
  Device.DebugColumnInfo = Host.DebugColumnInfo;
  Device.DebugCompilationDir = Host.DebugCompilationDir;
  Device.DebugPrefixMap = Host.DebugPrefixMap;
  Device.MainFileName = Host.MainFileName;
}

void copyPreprocessing(CompilerInstance &Host, CompilerInvocation &Device) {
  Device.getHeaderSearchOpts() = Host.getHeaderSearchOpts();
  Device.getFileSystemOpts() = Host.getFileSystemOpts();
  PreprocessorOptions &Text = Device.getPreprocessorOpts() = Host.getPreprocessorOpts();
  // Kernel IR is AMD's, but runs on every device.
  for (const char *Macro : {"__AMD__", "__AMDGCN__", "__AMDGPU__"})
    Text.Macros.insert(Text.Macros.begin(), {Macro, /*IsUndef=*/true});
  // Clang refuses to make versions of a function for a GPU, even of one that only the host calls.
  Text.addMacroDef("target_clones(...)=unused");
  // Devices have no __memcpy_chk.
  Text.addMacroUndef("_FORTIFY_SOURCE");
  // The pragmas are ignored, but the passes must see the same declarations. From version 5 on,
  // omp.h defines functions twice, under `declare variant`.
  if (Host.getLangOpts().OpenMP && !Host.getLangOpts().OpenMPSimd)
    Text.addMacroDef("_OPENMP=201511");
}

std::string headerBehind(const std::string &Precompiled, CompilerInstance &Host) {
  return ASTReader::getOriginalSourceFile(Precompiled, Host.getFileManager(),
                                          Host.getPCHContainerReader(), Host.getDiagnostics());
}

FrontendInputFile inputOf(const CompilerInstance &Host) {
  const SourceManager &Sources = Host.getSourceManager();
  const FrontendInputFile &Input = Host.getFrontendOpts().Inputs.front();
  // A pipe can be read only once.
  if (Input.isFile() && llvm::sys::fs::is_regular_file(Input.getFile()))
    return Input;
  return {Sources.getBufferOrFake(Sources.getMainFileID()), Input.getKind()};
}

std::shared_ptr<CompilerInvocation> makeInvocation(CompilerInstance &Host, bool Checked) {
  auto Device = std::make_shared<CompilerInvocation>();
  CompilerInvocation::CreateFromArgs(*Device, DeviceFlags, Host.getDiagnostics());
  copyLanguage(Host.getInvocation(), *Device);
  copyCodeGeneration(Host.getCodeGenOpts(), Device->getCodeGenOpts());
  copyPreprocessing(Host, *Device);

  // Types and feature macros are the host's.
  const TargetOptions &Machine = Host.getTargetOpts();
  FrontendOptions &Frontend = Device->getFrontendOpts();
  Frontend.AuxTriple = Device->getTargetOpts().HostTriple = Machine.Triple;
  Frontend.AuxTargetCPU = Machine.CPU;
  Frontend.AuxTargetFeatures = Machine.FeaturesAsWritten;
  Frontend.Inputs = {inputOf(Host)};
  Frontend.OutputFile = Host.getFrontendOpts().OutputFile + PrecompiledSuffix;
  // The checked mode names lines.
  CodeGenOptions &Generation = Device->getCodeGenOpts();
  if (Checked && !Generation.hasReducedDebugInfo())
    Generation.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  // So do the device compiler's errors. It keeps the few lines that they need, and drops the rest.
  if (Generation.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
    Generation.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  Device->getDiagnosticOpts().ErrorLimit = Host.getDiagnosticOpts().ErrorLimit;
  // Warnings that are errors by default may have been turned off.
  Device->getDiagnosticOpts().Warnings = Host.getDiagnosticOpts().Warnings;
  return Device;
}

/// The ways to run the pass, the best first. Clang refuses a precompiled header that is stale, as
/// it may be when ccache has restored the host's alone.
Attempts planAttempts(CompilerInstance &Host, bool Checked) {
  Attempts Plan{makeInvocation(Host, Checked)};
  PreprocessorOptions &Text = Plan.front()->getPreprocessorOpts();
  if (Text.ImplicitPCHInclude.empty())
    return Plan;
  const std::string Header = headerBehind(Text.ImplicitPCHInclude, Host);
  Text.ImplicitPCHInclude += PrecompiledSuffix;
  if (llvm::sys::fs::exists(Text.ImplicitPCHInclude) &&
      headerBehind(Text.ImplicitPCHInclude, Host) == Header)
    Plan.insert(Plan.begin(), std::make_shared<CompilerInvocation>(*Plan.front()));
  Text.ImplicitPCHInclude.clear();
  Text.Includes.insert(Text.Includes.begin(), Header);
  return Plan;
}

struct FileRecorder : DependencyCollector {
  explicit FileRecorder(llvm::StringSet<> &SystemFiles) : SystemFiles(SystemFiles) {}

  bool needSystemDependencies() override { return true; }
  bool sawDependency(StringRef Name, bool FromModule, bool IsSystem, bool IsModuleFile,
                     bool IsMissing) override {
    if (IsSystem)
      SystemFiles.insert(Name);
    return DependencyCollector::sawDependency(Name, FromModule, IsSystem, IsModuleFile, IsMissing);
  }

  llvm::StringSet<> &SystemFiles;
};

} // namespace

DevicePass::DevicePass(CompilerInstance &Host, bool Checked, std::unique_ptr<FrontendAction> Action)
    : Host(Host), Action(std::move(Action)) {
  Worker = llvm::thread(std::optional<unsigned>(DesiredStackSize),
                        [this, Plan = planAttempts(Host, Checked)] {
                          noteBottomOfStack();
                          for (const auto &Invocation : Plan)
                            if (run(Invocation))
                              break;
                          llvm::BuryPointer(std::move(this->Action));
                        });
}

DevicePass::~DevicePass() {
  if (Worker.joinable())
    Worker.join();
}

bool DevicePass::run(std::shared_ptr<CompilerInvocation> Invocation) {
  Findings.clear();
  auto Device = std::make_unique<CompilerInstance>(std::move(Invocation));
  auto *Recorder = new FindingRecorder(Findings);
  Device->createVirtualFileSystem(llvm::vfs::getRealFileSystem(), Recorder);
  Device->createDiagnostics(Recorder, /*ShouldOwnClient=*/true);
  const auto Read = std::make_shared<FileRecorder>(SystemFiles);
  Device->addDependencyCollector(Read);
  Device->ExecuteAction(*Action);
  Files = Read->getDependencies();
  const bool HasParsed =
      Device->hasPreprocessor() && Device->getPreprocessor().getTokenCount() != 0;
  // As Clang does with its own: freeing the tree only costs time.
  llvm::BuryPointer(std::move(Device));
  return HasParsed;
}

void DevicePass::finish() {
  if (!Worker.joinable())
    return;
  Worker.join();
  // What __has_include finds is a dependency, so this is the way to add one.
  if (PPCallbacks *Listeners = Host.getPreprocessor().getPPCallbacks())
    for (const std::string &Name : Files)
      Listeners->HasInclude({}, Name, /*IsAngled=*/false,
                            Host.getFileManager().getOptionalFileRef(Name),
                            SystemFiles.contains(Name) ? SrcMgr::C_System : SrcMgr::C_User);
}

} // namespace falx::plugin
