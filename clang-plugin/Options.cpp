#include "clang-plugin/Options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace falx::plugin {
namespace {

using compiler::Target;

Error addTarget(std::vector<Target> &Targets, StringRef Name) {
  Expected<Target> Parsed = compiler::parseTarget(Name);
  if (!Parsed)
    return Parsed.takeError();
  if (none_of(Targets, [&](const Target &Known) { return Known.Arch == Parsed->Arch; }))
    Targets.push_back(std::move(*Parsed));
  return Error::success();
}

/// A GPU that is missed here still works, through the JIT.
void addInstalledGpus(std::vector<Target> &Targets) {
  SmallString<128> Listing;
  if ((!sys::fs::exists("/dev/kfd") && !sys::fs::exists("/dev/nvidiactl")) ||
      sys::fs::createTemporaryFile("falx-gpus", "txt", Listing))
    return;
  const FileRemover Remover(Listing);
  constexpr StringLiteral Tool = FALX_LLVM_TOOLS "/offload-arch";
  sys::ExecuteAndWait(Tool, {Tool}, std::nullopt, {"", Listing.str(), ""});
  if (auto Names = MemoryBuffer::getFile(Listing))
    for (StringRef Name : split((*Names)->getBuffer(), '\n'))
      consumeError(addTarget(Targets, Name));
}

Error addTargets(std::vector<Target> &Targets, StringRef List) {
  if (List.empty())
    return addTarget(Targets, List);
  for (StringRef Name : split(List, ',')) {
    if (Name == "native")
      addInstalledGpus(Targets);
    if (Error Problem = addTarget(Targets, Name))
      return Problem;
  }
  return Error::success();
}

void appendWords(std::vector<std::string> &Words, StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Split;
  cl::TokenizeGNUCommandLine(Line, Saver, Split);
  append_range(Words, Split);
}

} // namespace

Expected<Options> Options::parse(ArrayRef<std::string> Arguments) {
  Options Given;
  for (StringRef Argument : Arguments) {
    const auto [Name, Value] = Argument.split('=');
    if (Name == "offload-arch") {
      if (Error Problem = addTargets(Given.Chosen, Value))
        return Problem;
    } else if (Name == "save-images" && !Value.empty()) {
      Given.SaveTo = Value;
    } else if (Argument == "check") {
      Given.Checked = true;
    } else if (Argument == "unsafe-atomics") {
      Given.UnsafeAtomics = true;
    } else if (Name == "host-compiler" && !Value.empty()) {
      Given.HostCompiler = Value;
    } else if (Name == "host-compiler-options") {
      appendWords(Given.HostOptions, Value);
    } else {
      return createStringError("unknown Falx option '" + Argument +
                               "'; the options are offload-arch=LIST, save-images=FOLDER, check, "
                               "unsafe-atomics, host-compiler=PROGRAM and "
                               "host-compiler-options=FLAGS");
    }
  }
  return Given;
}

std::vector<Target> Options::targets() const {
  std::vector<Target> All = Chosen;
  if (All.empty())
    addInstalledGpus(All);
  if (none_of(All, [](const Target &Known) { return Known.Triple == format::CpuTriple; }))
    cantFail(addTarget(All, "native"));
  return All;
}

} // namespace falx::plugin
