// Finds, builds and loads the code behind a kernel record. docs/internals/programs.md has the
// invariants.
#pragma once

#include "runtime/backends/Backend.h"
#include "runtime/support/OnceMap.h"

#include <falx/queue.h>

#include <memory>

namespace falx {

class Builder;
class Context;
class Device;
class Loader;
class Specializer;
class Tracer;

/// The values of FALX_SPECIALIZE.
enum class Specialization { Off, WhenHot, Always };

/// The code that one runtime has loaded, which all its contexts share. Destroy it after the
/// contexts and before the back ends, with no work in flight.
class Programs {
public:
  /// Builds with the installed JIT and the disk cache that the environment names.
  Programs(Tracer *Trace, Specialization Mode);
  /// `Trace` may be null.
  Programs(std::unique_ptr<Builder> Builds, Tracer *Trace,
           Specialization Mode = Specialization::WhenHot);
  ~Programs();

  /// The code for the command's record, bundle and constants. Fails if the device lacks an aspect
  /// or a required size of the kernel, or the bundle does not fit the context and the device.
  ///
  /// If the command's work-group is more than the kernel's registers allow, the code is compiled to
  /// fit.
  ///
  /// A repeated call takes no lock and allocates nothing. The first may run the JIT, so the caller
  /// holds no lock. The result outlives the bundle and the library that holds the record.
  Result<const LoadedKernel *> kernelFor(const falx_kernel_command &Command, Device &Dev,
                                         Context &Ctx);

  /// Call this when the program starts to use a device. On a GPU, the first call loads all of a
  /// small program's kernels and their variants, so that its first launches are as quick as the
  /// rest.
  void loadEarly(Device &Dev);

  /// For the exit hook. Once this returns, no thread of this object calls a driver.
  void stopSpecializing();

  Loader &loader() { return *Code; }

private:
  Result<const LoadedKernel *> generalKernelFor(const falx_kernel_command &Command, Device &Dev,
                                                Context &Ctx);

  std::unique_ptr<Loader> Code;
  std::unique_ptr<Specializer> Variants;
  OnceMap<const Device *, bool> LoadedEarly;
};

} // namespace falx
