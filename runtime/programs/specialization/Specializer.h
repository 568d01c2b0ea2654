// Builds, keeps and recalls the variants of hot kernels. docs/internals/specialisation.md explains.
#pragma once

#include "runtime/programs/Programs.h"
#include "runtime/programs/loading/Loader.h"
#include "runtime/programs/specialization/Background.h"
#include "runtime/programs/specialization/KernelVariants.h"

namespace falx {

/// Any thread may call any method.
class Specializer {
public:
  /// `Trace` may be null.
  Specializer(Loader &Code, Tracer *Trace, Specialization Mode);

  /// Gives the kernel its KernelVariants, with those that earlier runs left on disk, if it can have
  /// any. Call it before the kernel's first launch. Further calls do nothing.
  void watch(const KernelCode &General);

  /// The kernel compiled for a work-group that `General` has too many registers for. It waits for
  /// the build, in every mode.
  Result<const LoadedKernel *> fit(const KernelCode &General,
                                   std::array<std::uint32_t, 3> GroupSize);

  /// Gives the variants that earlier runs wanted a moment to be built.
  void awaitBuilds();

  /// Leaves the next run a list of the variants that this one was too short to build. Once this
  /// returns, the background calls no driver.
  void stop();

private:
  void recall(const KernelCode &General, KernelVariants &Variants);
  void specialize(const KernelCode &General, KernelVariants &Variants);
  void listUnbuilt();
  /// Builds and loads a variant. Unless that fails, it gives the code to `Use`.
  void build(const KernelCode &General, const Assumptions &Assumed,
             const std::function<void(const LoadedKernel &)> &Use);
  /// Null if the driver refuses the image, or has too few registers for its work-group.
  const LoadedKernel *load(const KernelCode &General, const SharedImage &Variant,
                           const Assumptions &Assumed);

  Loader &Code;
  Tracer *const Trace;
  const Specialization Mode;
  OnceMap<const KernelCode *, std::shared_ptr<KernelVariants>> Watched;
  OnceMap<std::pair<const KernelCode *, std::array<std::uint32_t, 3>>, SharedKernel> Fitted;
  /// Last, so that its threads end first.
  Background Builds;
};

} // namespace falx
