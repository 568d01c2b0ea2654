#include "clang-plugin/passes/Invocations.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;

namespace falx::plugin {
namespace {

constexpr const char *DeviceFlags[] = {"-triple", "amdgcn-amd-amdhsa", "-fsycl-is-device", "-x",
                                       "c++", "-O2", "-disable-free", "-discard-value-names",
                                       "-fno-caret-diagnostics",
                                       // All but one work-item may pass an uninitialised value to a
                                       // broadcast, as CUDA allows. LLVM must not rule that out.
                                       "-no-enable-noundef-analysis",
                                       // ROCm before 6.3 loads no later version.
                                       "-mcode-object-version=5"};

/// The device pass's own precompiled header lies beside the host's.
constexpr const char *PrecompiledSuffix = ".device";

constexpr const char *SseMacros[] = {"__MMX__",   "__SSE__",    "__SSE2__",   "__SSE3__",
                                     "__SSSE3__", "__SSE4_1__", "__SSE4_2__", "__F16C__"};
constexpr const char *LaterMacros[] = {
    "__AVX__",      "__AVX2__",       "__FMA__",        "__AVX512F__",    "__AVX512BW__",
    "__AVX512CD__", "__AVX512DQ__",   "__AVX512VL__",   "__AVX512BF16__", "__AVX512FP16__",
    "__AVXVNNI__",  "__AVX512VNNI__", "__AVX512VBMI__", "__AES__",        "__PCLMUL__",
    "__BMI__",      "__BMI2__",       "__LZCNT__",      "__POPCNT__",     "__CRC32__"};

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
  // Devices round to nearest, and raise no floating-point exceptions.
  Language.RoundingMath = false;
  Language.setFPExceptionMode(LangOptions::FPE_Default);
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
  // Clang refuses to make versions of a function for a GPU, even of one that only the host calls.
  Text.addMacroDef("target_clones(...)=unused");
  // Devices have no __memcpy_chk.
  Text.addMacroUndef("_FORTIFY_SOURCE");
  // The pragmas are ignored, but the passes must see the same declarations. From version 5 on,
  // omp.h defines functions twice, under `declare variant`.
  if (Host.getLangOpts().OpenMP && !Host.getLangOpts().OpenMPSimd)
    Text.addMacroDef("_OPENMP=201511");
}

/// No warning becomes an error here: the host pass decides that for those that it repeats.
void copyWarnings(const DiagnosticOptions &Host, DiagnosticOptions &Device) {
  Device.ErrorLimit = Host.ErrorLimit;
  Device.IgnoreWarnings = Host.IgnoreWarnings;
  Device.Pedantic = Host.Pedantic || Host.PedanticErrors;
  for (StringRef Name : Host.Warnings) {
    Name.consume_front("error=");
    if (Name != "error")
      Device.Warnings.push_back(Name.str());
  }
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

std::shared_ptr<CompilerInvocation> makeInvocation(CompilerInstance &Host, const Options &Given) {
  auto Device = std::make_shared<CompilerInvocation>();
  CompilerInvocation::CreateFromArgs(*Device, DeviceFlags, Host.getDiagnostics());
  copyLanguage(Host.getInvocation(), *Device);
  copyCodeGeneration(Host.getCodeGenOpts(), Device->getCodeGenOpts());
  copyPreprocessing(Host, *Device);
  copyWarnings(Host.getDiagnosticOpts(), Device->getDiagnosticOpts());
  for (StringRef Flag : Given.DeviceMacros)
    Device->getPreprocessorOpts().Macros.emplace_back(Flag.drop_front(2), Flag.starts_with("-U"));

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
  if (Given.Checked && !Generation.hasReducedDebugInfo())
    Generation.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  // So do the device compiler's errors. It keeps the few lines that they need, and drops the rest.
  if (Generation.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
    Generation.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  return Device;
}

} // namespace

Invocations::Invocations(CompilerInstance &Host, const Options &Given)
    : FromSource(makeInvocation(Host, Given)) {
  PreprocessorOptions &Text = FromSource->getPreprocessorOpts();
  if (Text.ImplicitPCHInclude.empty())
    return;
  const std::string Header = headerBehind(Text.ImplicitPCHInclude, Host);
  Text.ImplicitPCHInclude += PrecompiledSuffix;
  if (llvm::sys::fs::exists(Text.ImplicitPCHInclude) &&
      headerBehind(Text.ImplicitPCHInclude, Host) == Header)
    Precompiled = std::make_shared<CompilerInvocation>(*FromSource);
  Text.ImplicitPCHInclude.clear();
  Text.Includes.insert(Text.Includes.begin(), Header);
}

std::shared_ptr<CompilerInvocation> Invocations::fromSource(HiddenFeatures Hidden) const {
  auto Copy = std::make_shared<CompilerInvocation>(*FromSource);
  PreprocessorOptions &Text = Copy->getPreprocessorOpts();
  if (Hidden >= HiddenFeatures::Sse)
    for (const char *Macro : SseMacros)
      Text.addMacroUndef(Macro);
  if (Hidden == HiddenFeatures::All)
    for (const char *Macro : LaterMacros)
      Text.addMacroUndef(Macro);
  return Copy;
}

std::string Invocations::precompiledOutput() const {
  return FromSource->getFrontendOpts().OutputFile;
}

} // namespace falx::plugin
