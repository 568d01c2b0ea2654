#include "clang-plugin/passes/DevicePass.h"

#include "clang-plugin/targets/Dialect.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/Utils.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/BuryPointer.h"

using namespace clang;

namespace falx::plugin {
namespace {

struct FileRecorder : DependencyCollector {
  bool needSystemDependencies() override { return true; }
  bool sawDependency(StringRef Name, bool FromModule, bool IsSystem, bool IsModuleFile,
                     bool IsMissing) override {
    if (IsSystem)
      SystemFiles.insert(Name);
    return DependencyCollector::sawDependency(Name, FromModule, IsSystem, IsModuleFile, IsMissing);
  }

  llvm::StringSet<> SystemFiles;
};

/// Returns whether it got as far as reading the file.
bool runClang(DevicePass &Pass, std::shared_ptr<CompilerInvocation> Invocation,
              FrontendAction &Action) {
  Pass.Findings.clear();
  auto Device = std::make_unique<CompilerInstance>(std::move(Invocation));
  auto *Recorder = new FindingRecorder(Pass.Findings, Pass.Gpu ? Pass.Gpu->Arch : "");
  Device->createVirtualFileSystem(llvm::vfs::getRealFileSystem(), Recorder);
  Device->createDiagnostics(Recorder, /*ShouldOwnClient=*/true);
  const auto Read = std::make_shared<FileRecorder>();
  Device->addDependencyCollector(Read);

  const bool HasBegun = createTarget(*Device, Pass.Gpu) &&
                        Action.BeginSourceFile(*Device, Device->getFrontendOpts().Inputs.front());
  if (HasBegun) {
    adjustBuiltins(*Device, Pass.Gpu);
    watchTargetMacros(Device->getPreprocessor(), Pass.Tested);
    if (llvm::Error Problem = Action.Execute())
      error(Device->getDiagnostics(), {}, toString(std::move(Problem)));
    Action.EndSourceFile();
    for (const std::string &Name : Read->getDependencies())
      Pass.Files.emplace_back(Name, Read->SystemFiles.contains(Name));
  }
  // As Clang does with its own: freeing the tree only costs time.
  llvm::BuryPointer(std::move(Device));
  return HasBegun;
}

} // namespace

void DevicePass::run(const Invocations &Settings, FrontendAction &Action) {
  // Clang refuses a precompiled header that is stale, as it is when ccache has restored the host's
  // alone.
  const bool FitsPrecompiled = !Gpu && Hidden == HiddenFeatures::None && Settings.precompiled();
  if (!FitsPrecompiled || !runClang(*this, Settings.precompiled(), Action))
    runClang(*this, Settings.fromSource(Hidden), Action);
}

} // namespace falx::plugin
