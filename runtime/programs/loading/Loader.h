// Chooses between the code built ahead of time and the JIT's, and loads each image once a device.
#pragma once

#include "runtime/programs/jit/Builder.h"

namespace falx {

class Program;

/// What it takes to compile a kernel again.
struct KernelOrigin {
  const KernelIdentity *Identity = nullptr;
  registry::Site Definition;
  Device *Dev = nullptr;
  Constants Values;
};

/// A loaded kernel and where it came from. It lasts as long as its Loader.
struct KernelCode : LoadedKernel, KernelOrigin {
  /// As the image that holds it states them. `Inputs` is the kernel's own line.
  std::string_view Arch, Checksum, Compiler, Inputs;
};

/// Keeps the kernel's program loaded.
using SharedKernel = std::shared_ptr<const KernelCode>;

/// Any thread may call any method. No lock is held during a build or a call to a back end.
class Loader {
public:
  /// `Trace` may be null.
  Loader(std::unique_ptr<Builder> Builds, Tracer *Trace)
      : Builds(std::move(Builds)), Trace(Trace) {}

  Result<SharedKernel> load(const KernelIdentity &Kernel, registry::Site Definition, Device &Dev,
                            Constants Values);

  /// Compiles `General` again, for the launches of which `Assumed` is true. Calls no driver.
  Result<SharedImage> buildVariant(const KernelCode &General,
                                   std::span<const format::Assumption> Assumed);
  /// What buildVariant would give, if the disk has it, or else null.
  SharedImage findVariant(const KernelCode &General, std::span<const format::Assumption> Assumed);
  Result<SharedKernel> loadVariant(const KernelCode &General, const SharedImage &Variant);

  Builder &builder() const { return *Builds; }

private:
  using SharedProgram = std::shared_ptr<Program>;

  Result<SharedProgram> choose(std::string_view Symbol, registry::Site Definition, Device &Dev,
                               Constants Values);
  /// See Backend::assemble. The disk keeps the result, which is empty after a failure.
  std::string assemble(const Image &Code, Device &Dev) const;

  Result<SharedKernel> findIn(const Result<SharedProgram> &Holder, const KernelOrigin &Origin);

  const std::unique_ptr<Builder> Builds;
  Tracer *const Trace;
  /// By device and checksum, so that a library that is opened again finds its code loaded.
  OnceMap<std::pair<unsigned, std::string>, SharedProgram> Loaded;
};

} // namespace falx
