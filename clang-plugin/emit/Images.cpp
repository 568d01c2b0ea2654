#include "clang-plugin/emit/Images.h"

#include "format/Launch.h"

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
  unsigned FirstKernel;
  std::optional<Expected<compiler::Image>> Result;
};

std::vector<Job> planJobs(ArrayRef<header::Kernel> Kernels, StringRef KernelIr,
                          ArrayRef<compiler::Target> Targets) {
  std::vector<Job> Jobs;
  for (const compiler::Target &For : Targets) {
    for (unsigned First = 0; First < Kernels.size(); First += KernelsPerImage) {
      compiler::Request Work{{KernelIr}, {}, {}, For, /*AheadOfTime=*/true};
      for (const header::Kernel &Described : Kernels.slice(First).take_front(KernelsPerImage))
        Work.Kernels.push_back(Described.Name);
      Jobs.push_back({std::move(Work), First, std::nullopt});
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

Expected<std::string> addKernelIr(header::Unit &Described, Module &Code,
                                  const compiler::Options &Choices) {
  std::vector<compiler::KernelTraits> Traits;
  for (const header::Kernel &K : Described.Kernels)
    Traits.push_back(traitsOf(K));
  Expected<compiler::Image> Made = compiler::makeKernelIr(Code, Traits, Choices);
  if (!Made)
    return Made.takeError();
  Described.Images.push_back({"the JIT", std::move(Made->Bytes), 0, unsigned(Traits.size())});
  Described.Exports = std::move(Made->Exports);
  Described.Imports = std::move(Made->Imports);
  return std::move(Made->Payload);
}

Error addTargetImages(header::Unit &Described, StringRef KernelIr, const Options &Given) {
  std::vector<Job> Jobs = planJobs(Described.Kernels, KernelIr, Given.targets());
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
      Described.Images.push_back({Done.Work.For.Arch, std::move(Built->Bytes), Done.FirstKernel,
                                  unsigned(Done.Work.Kernels.size())});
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
