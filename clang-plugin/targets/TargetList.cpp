#include "clang-plugin/targets/TargetList.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace falx::plugin {

using compiler::Target;

static bool hasGpuDriver() {
  return sys::fs::exists("/dev/kfd") || sys::fs::exists("/dev/nvidiactl");
}

/// Adds each GPU that `Tool` prints. The error says why one may be missing.
static Error addListedGpus(std::vector<Target> &Targets, StringRef Tool) {
  if (!sys::fs::can_execute(Tool))
    return createStringError("there is no program '" + Tool +
                             "' to list them (Debian has it in clang-tools-22)");
  SmallString<128> Listing;
  if (const std::error_code Problem = sys::fs::createTemporaryFile("falx-gpus", "txt", Listing))
    return createStringError("there is no room for their list: " + Problem.message());
  const FileRemover Remover(Listing);
  sys::ExecuteAndWait(Tool, {Tool}, std::nullopt, {"", Listing.str(), ""});

  const auto Text = MemoryBuffer::getFile(Listing);
  SmallVector<StringRef> Names, Unknown;
  if (Text)
    SplitString((*Text)->getBuffer(), Names);
  if (Names.empty())
    return createStringError("'" + Tool + "' lists none");
  for (StringRef Name : Names)
    if (errorToBool(addTarget(Targets, Name)))
      Unknown.push_back(Name);
  if (!Unknown.empty())
    return createStringError("Falx does not know '" + Unknown.front() + "'");
  return Error::success();
}

Error addTarget(std::vector<Target> &Targets, StringRef Name) {
  Expected<Target> Parsed = compiler::parseTarget(Name);
  if (!Parsed)
    return Parsed.takeError();
  if (none_of(Targets, [&](const Target &Known) { return Known.Arch == Parsed->Arch; }))
    Targets.push_back(std::move(*Parsed));
  return Error::success();
}

TargetList::TargetList(const Options &Given) : Targets(Given.Chosen) {
  const bool HasOwnTool = !Given.GpuLister.empty();
  if ((Targets.empty() || Given.WantsInstalledGpus) && (HasOwnTool || hasGpuDriver()))
    if (Error Problem =
            addListedGpus(Targets, HasOwnTool ? Given.GpuLister : FALX_LLVM_TOOLS "/offload-arch"))
      Gap = "kernels are not built ahead of time for all of this machine's GPUs, since " +
            toString(std::move(Problem)) + "; name the targets, as in --offload-arch=gfx942";
  if (!Given.NoCpuImage &&
      none_of(Targets, [](const Target &Known) { return Known.Triple == format::CpuTriple; }))
    cantFail(addTarget(Targets, "native"));
}

} // namespace falx::plugin
