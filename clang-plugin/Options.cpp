#include "clang-plugin/Options.h"

#include "clang-plugin/targets/TargetList.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace falx::plugin {
namespace {

Error addTargets(Options &Given, StringRef List) {
  if (List.empty())
    return addTarget(Given.Chosen, List);
  for (StringRef Name : split(List, ',')) {
    Given.WantsInstalledGpus |= Name == "native";
    if (Error Problem = addTarget(Given.Chosen, Name))
      return Problem;
  }
  return Error::success();
}

Error setSubGroupSize(Options &Given, StringRef Size) {
  Given.SubGroupSize = 0;
  if (Size == "automatic" || Size == "primary" ||
      (to_integer(Size, Given.SubGroupSize, 10) && Given.SubGroupSize <= 64))
    return Error::success();
  return createStringError("'" + Size +
                           "' is no sub-group size; give a number up to 64, or 'automatic'");
}

Error addDeviceFlag(Options &Given, StringRef Flag) {
  unsigned Level = 2;
  if (Flag.starts_with("-D") || Flag.starts_with("-U"))
    Given.DeviceMacros.push_back(Flag.str());
  else if (Flag.consume_front("-O"))
    Given.DeviceOptLevel = to_integer(Flag, Level, 10) ? std::min(Level, 3u) : 2;
  else
    return createStringError("device-flag cannot pass on '" + Flag + "'; it takes -D, -U and -O");
  return Error::success();
}

void appendWords(std::vector<std::string> &Words, StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Split;
  cl::TokenizeGNUCommandLine(Line, Saver, Split);
  append_range(Words, Split);
}

Error apply(Options &Given, StringRef Argument) {
  const auto [Name, Value] = Argument.split('=');
  if (Name == "offload-arch")
    return addTargets(Given, Value);
  if (Name == "sub-group-size")
    return setSubGroupSize(Given, Value);
  if (Name == "device-flag")
    return addDeviceFlag(Given, Value);

  if (Name == "offload-arch-tool" && !Value.empty())
    Given.GpuLister = Value;
  else if (Argument == "gpus-suffice")
    Given.GpusSuffice = true;
  else if (Argument == "no-cpu-image")
    Given.NoCpuImage = true;
  else if (Name == "save-images" && !Value.empty())
    Given.SaveTo = Value;
  else if (Argument == "check")
    Given.Checked = true;
  else if (Argument == "unsafe-atomics")
    Given.UnsafeAtomics = true;
  else if (Name == "host-compiler" && !Value.empty())
    Given.HostCompiler = Value;
  else if (Name == "host-compiler-options")
    appendWords(Given.HostOptions, Value);
  else
    return createStringError(
        "unknown Falx option '" + Argument +
        "'; the options are offload-arch=LIST, offload-arch-tool=PROGRAM, gpus-suffice, "
        "no-cpu-image, save-images=FOLDER, check, unsafe-atomics, sub-group-size=N, "
        "device-flag=FLAG, host-compiler=PROGRAM and host-compiler-options=FLAGS");
  return Error::success();
}

} // namespace

Expected<Options> Options::parse(ArrayRef<std::string> Arguments) {
  Options Given;
  for (StringRef Argument : Arguments)
    if (Error Problem = apply(Given, Argument))
      return Problem;
  return Given;
}

} // namespace falx::plugin
