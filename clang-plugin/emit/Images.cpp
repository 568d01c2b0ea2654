#include "clang-plugin/emit/Images.h"

#include "format/Launch.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace falx::plugin {
namespace {

/// The runtime loads a whole image to launch one kernel, and an image is compiled on one thread.
/// Each also has a fixed cost in time and size.
constexpr size_t KernelsPerImage = 16;

struct Job {
  compiler::Request Work;
  /// The run of the object's kernel records that it covers.
  unsigned FirstKernel, KernelCount;
  std::optional<Expected<compiler::Image>> Result = {};
};

/// The kernels in the order of the object's records.
ArrayRef<header::Kernel> recordedKernels(const DevicePass &Pass) {
  return (Pass.Leader ? *Pass.Leader : Pass).Described.Kernels;
}

bool serves(const DevicePass &Pass, const compiler::Target &For) {
  return Pass.Gpu ? Pass.Gpu->Arch == For.Arch : !Pass.Tested.includes(For);
}

std::vector<Job> planJobs(const DevicePass &Pass, StringRef KernelIr,
                          ArrayRef<compiler::Target> Targets) {
  // An #if may hide a kernel from the pass for one GPU.
  StringSet<> Seen;
  for (const header::Kernel &Described : Pass.Described.Kernels)
    Seen.insert(Described.Name);

  const ArrayRef<header::Kernel> Kernels = recordedKernels(Pass);
  std::vector<Job> Jobs;
  for (const compiler::Target &For : Targets) {
    for (unsigned First = 0; First < Kernels.size() && serves(Pass, For);
         First += KernelsPerImage) {
      const ArrayRef<header::Kernel> Run = Kernels.slice(First).take_front(KernelsPerImage);
      compiler::Request Work{{KernelIr}, {}, {}, For, /*AheadOfTime=*/true};
      for (const header::Kernel &Described : Run)
        if (Seen.contains(Described.Name))
          Work.Kernels.push_back(Described.Name);
      Jobs.push_back({std::move(Work), First, unsigned(Run.size())});
    }
  }
  return Jobs;
}

Error saveImage(const Options &Given, const header::Unit &Described, const Job &Done,
                StringRef Payload) {
  const compiler::Target &For = Done.Work.For;
  const std::string Part =
      Done.FirstKernel ? std::to_string(Done.FirstKernel / KernelsPerImage) + '.' : "";
  if (For.Triple == format::NvidiaTriple)
    return save(Given, Described, Part + For.Arch + ".ptx", Payload.rtrim('\0'));
  return save(Given, Described,
              Part + For.Arch + (For.Triple == format::CpuTriple ? ".so" : ".hsaco"), Payload);
}

compiler::KernelTraits traitsOf(const header::Kernel &K) {
  compiler::KernelTraits Traits{
      K.Name,      K.Kind,         K.Dimensions, K.ArgumentSize, K.ArgumentAlignment,
      K.GroupSize, K.SubGroupSize, K.Location};
  for (const falx_slot_record &Slot : K.Slots)
    if (Slot.kind == FALX_SLOT_ACCESSOR)
      Traits.AccessorOffsets.push_back(Slot.offset + offsetof(falx_accessor_slot, data));
  const auto [X, Y, Z] = K.GroupSize;
  if (K.Kind == FALX_KERNEL_HIERARCHICAL) {
    Traits.Kind = FALX_KERNEL_ND_RANGE;
    Traits.GroupSize = {1, 1, 1};
  } else if (SaturatingMultiply(SaturatingMultiply(X, Y), Z) > format::MaxGroupSize) {
    // The runtime refuses to launch it, and no target could compile for the size.
    Traits.GroupSize = {};
  }
  return Traits;
}

} // namespace

Expected<std::string> addKernelIr(DevicePass &Pass, Module &Code,
                                  const compiler::Options &Choices) {
  header::Unit &Described = Pass.Described;
  const std::string Arch = Pass.Gpu ? Pass.Gpu->Arch : "";
  std::vector<compiler::KernelTraits> Traits;
  for (const header::Kernel &K : Described.Kernels)
    Traits.push_back(traitsOf(K));
  Expected<compiler::Image> Made = compiler::makeKernelIr(Code, Traits, Choices, Arch);
  if (!Made)
    return Made.takeError();
  Described.Images.push_back({Pass.Gpu ? "the JIT on " + Arch : "the JIT", std::move(Made->Bytes),
                              0, unsigned(recordedKernels(Pass).size())});
  Described.Exports = std::move(Made->Exports);
  Described.Imports = std::move(Made->Imports);
  return std::move(Made->Payload);
}

Error addTargetImages(DevicePass &Pass, StringRef KernelIr, ArrayRef<compiler::Target> Targets,
                      const Options &Given) {
  header::Unit &Described = Pass.Described;
  std::vector<Job> Jobs = planJobs(Pass, KernelIr, Targets);
  DefaultThreadPool Pool;
  for (Job &Next : Jobs) {
    Next.Work.LlvmOptions = Given.LlvmOptions;
    Pool.async([&Next] { Next.Result.emplace(compiler::compile(Next.Work)); });
  }
  Pool.wait();

  Error Failure = Error::success();
  for (Job &Done : Jobs) {
    Expected<compiler::Image> &Built = *Done.Result;
    // The other targets' errors most likely say the same.
    if (Failure)
      consumeError(Built.takeError());
    else if (!Built)
      Failure = Built.takeError();
    else if (!Built->Kernels.empty()) {
      Failure = saveImage(Given, Described, Done, Built->Payload);
      Described.Images.push_back(
          {Done.Work.For.Arch, std::move(Built->Bytes), Done.FirstKernel, Done.KernelCount});
    }
  }
  return Failure;
}

Error save(const Options &Given, const header::Unit &Described, const Twine &Extension,
           StringRef Bytes) {
  if (Given.SaveTo.empty())
    return Error::success();
  if (const std::error_code Problem = sys::fs::create_directories(Given.SaveTo))
    return createStringError("cannot make the folder '" + Given.SaveTo + "': " + Problem.message() +
                             "; give --falx-save-images one that can be written");
  SmallString<128> Path(Given.SaveTo);
  sys::path::append(Path, sys::path::stem(Described.Source) + "." + Extension);
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Bytes;
    return Error::success();
  });
}

} // namespace falx::plugin
