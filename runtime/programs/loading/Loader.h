// Chooses between the code built ahead of time and the JIT's, and loads each image once a device.
#pragma once

#include "runtime/programs/jit/Builder.h"

namespace falx {

class Program;

/// Keeps the kernel's program loaded.
using SharedKernel = std::shared_ptr<const LoadedKernel>;

/// Any thread may call any method. No lock is held during a build or a call to a back end.
class Loader {
public:
  /// `Trace` may be null.
  Loader(std::unique_ptr<Builder> Builds, Tracer *Trace)
      : Builds(std::move(Builds)), Trace(Trace) {}

  Result<SharedKernel> load(const KernelIdentity &Kernel, registry::Site Definition, Device &Dev,
                            Constants Values);

  Builder &builder() const { return *Builds; }

private:
  using SharedProgram = std::shared_ptr<Program>;

  Result<SharedProgram> choose(std::string_view Symbol, registry::Site Definition, Device &Dev,
                               Constants Values);
  Result<SharedProgram> loadOnce(const SharedImage &Code, Device &Dev);

  const std::unique_ptr<Builder> Builds;
  Tracer *const Trace;
  /// By device and checksum, so that a library that is opened again finds its code loaded.
  OnceMap<std::pair<unsigned, std::string>, SharedProgram> Loaded;
};

} // namespace falx
