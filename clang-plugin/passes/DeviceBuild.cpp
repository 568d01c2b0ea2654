#include "clang-plugin/passes/DeviceBuild.h"

#include "clang-plugin/describe/Kernels.h"

#include "clang/Basic/Stack.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace falx::plugin {
namespace {

llvm::thread startWithLargeStack(std::function<void()> Work) {
  return llvm::thread(std::optional<unsigned>(DesiredStackSize), [Work = std::move(Work)] {
    noteBottomOfStack();
    Work();
  });
}

std::uint64_t hashFile(CompilerInstance &Host) {
  const SourceManager &Sources = Host.getSourceManager();
  const FrontendInputFile &Input = Host.getFrontendOpts().Inputs.front();
  return llvm::xxh3_64bits(recordedPath(Host.getLangOpts(), Input.isFile() ? Input.getFile() : "") +
                           Host.getPreprocessor().getPredefines() +
                           Sources.getBufferData(Sources.getMainFileID()).str());
}

template <typename Item, typename Key>
void appendMissing(std::vector<Item> &All, const std::vector<Item> &More, Key KeyOf) {
  for (const Item &Each : More)
    if (llvm::none_of(All, [&](const Item &Known) { return KeyOf(Known) == KeyOf(Each); }))
      All.push_back(Each);
}

/// A kernel has one record for all devices, so that can require only what every pass requires.
/// Each image still knows its own sub-group size.
void keepCommonNeeds(std::vector<header::Kernel> &All, ArrayRef<header::Kernel> Others) {
  llvm::StringMap<const header::Kernel *> ByName;
  for (const header::Kernel &Other : Others)
    ByName[Other.Name] = &Other;
  for (header::Kernel &Recorded : All)
    if (const header::Kernel *Other = ByName.lookup(Recorded.Name)) {
      Recorded.Aspects &= Other->Aspects;
      if (Recorded.SubGroupSize != Other->SubGroupSize)
        Recorded.SubGroupSize = 0;
    }
}

} // namespace

DeviceBuild::DeviceBuild(CompilerInstance &Host, const Options &Given, ActionMaker MakeAction,
                         Passes Wanted)
    : Host(Host), Given(Given), Settings(Host, Given), MakeAction(std::move(MakeAction)),
      FileHash(hashFile(Host)), Worker(startWithLargeStack([this, Wanted] { runAll(Wanted); })) {}

DeviceBuild::~DeviceBuild() {
  if (Worker.joinable())
    Worker.join();
}

const TargetList &DeviceBuild::targets() {
  std::call_once(FindsTargets, [this] { Targets.emplace(Given); });
  return *Targets;
}

/// If kernels reach x86 intrinsics, tries again without the macros that may have chosen them. If
/// that does not help, the first errors are the ones to show.
void DeviceBuild::runOne(DevicePass &Pass) {
  const auto Run = [this](DevicePass &Attempt) {
    std::unique_ptr<FrontendAction> Action = MakeAction(*this, Attempt);
    Attempt.run(Settings, *Action);
    llvm::BuryPointer(std::move(Action));
  };
  Run(Pass);
  for (const HiddenFeatures Hidden : {HiddenFeatures::Sse, HiddenFeatures::All}) {
    if (!Pass.UsesX86Intrinsics || Hidden <= Pass.Hidden)
      continue;
    DevicePass Attempt{Pass.Gpu, Hidden, Pass.Leader};
    Run(Attempt);
    if (!Attempt.UsesX86Intrinsics && (!Attempt.hasFailed() || !Attempt.Described.Kernels.empty()))
      Pass = std::move(Attempt);
  }
}

void DeviceBuild::runAll(Passes Wanted) {
  DevicePass &Portable = Done.emplace_back();
  runOne(Portable);
  const bool HasFailed = Portable.hasFailed();
  if (Wanted == Passes::PortableOnly || (HasFailed ? !Given.GpusSuffice : !Portable.Tested.any()))
    return;

  const TestedVendors Vendors = HasFailed ? TestedVendors{true, true} : Portable.Tested;
  for (const compiler::Target &Each : targets().Targets)
    if (Vendors.includes(Each))
      Done.push_back({Each, Portable.Hidden});
  if (Done.size() == 1)
    return;
  // Only GPUs were asked for, so Clang's warnings from the portable pass are dropped.
  if (Given.GpusSuffice)
    std::erase_if(Portable.Findings, [](const Finding &Each) { return Each.ClangId != 0; });
  if (HasFailed) {
    OtherFiles = std::move(Portable.Files);
    Done.pop_front();
    runOne(Done.front());
    if (Done.front().hasFailed())
      return;
  }

  std::vector<llvm::thread> Threads;
  for (DevicePass &Pass : llvm::drop_begin(Done)) {
    Pass.Leader = &Done.front();
    Threads.push_back(startWithLargeStack([this, &Pass] { runOne(Pass); }));
  }
  for (llvm::thread &Each : Threads)
    Each.join();
}

void DeviceBuild::finish() {
  if (!Worker.joinable())
    return;
  Worker.join();
  PPCallbacks *Listeners = Host.getPreprocessor().getPPCallbacks();
  if (!Listeners)
    return;
  for (const DevicePass &Pass : Done)
    llvm::append_range(OtherFiles, Pass.Files);
  // What __has_include finds is a dependency, so this is the way to add one.
  for (const auto &[Name, IsSystem] : OtherFiles)
    Listeners->HasInclude({}, Name, /*IsAngled=*/false,
                          Host.getFileManager().getOptionalFileRef(Name),
                          IsSystem ? SrcMgr::C_System : SrcMgr::C_User);
}

std::vector<Finding> DeviceBuild::findings() const {
  std::vector<Finding> All;
  for (const DevicePass &Pass : Done) {
    llvm::append_range(All, Pass.Findings);
    if (Pass.hasFailed())
      break;
  }
  return All;
}

header::Unit DeviceBuild::merged() const {
  header::Unit All = Done.front().Described;
  const auto NameOf = [](const auto &Each) -> const std::string & { return Each.Name; };
  for (const DevicePass &Pass : llvm::drop_begin(Done)) {
    const header::Unit &More = Pass.Described;
    keepCommonNeeds(All.Kernels, More.Kernels);
    llvm::append_range(All.Images, More.Images);
    appendMissing(All.Globals, More.Globals, NameOf);
    appendMissing(All.Names, More.Names, NameOf);
    appendMissing(All.Exports, More.Exports, std::identity());
    appendMissing(All.Imports, More.Imports, std::identity());
  }
  return All;
}

} // namespace falx::plugin
