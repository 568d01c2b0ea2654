// A kernel bundle: some kernels, the values of their constants, and the devices they are for.
#pragma once

#include "runtime/devices/Context.h"
#include "runtime/programs/loading/KernelTable.h"

struct falx_bundle : falx::Counted {};

namespace falx {

/// Each kernel is a device image of its own. The code belongs to the Loader, so a kernel that is
/// launched both with and without a bundle is built once.
class Bundle : public falx_bundle {
public:
  using SharedConstants = std::shared_ptr<const Constants>;

  struct Contents {
    /// Bundles that were built with different values may be joined, so each kernel has its own.
    std::map<const KernelIdentity *, SharedConstants> Kernels;
    /// What get_specialization_constant answers.
    SharedConstants Values = std::make_shared<Constants>();
  };

  /// `Devices` are distinct and belong to `Owner`.
  Bundle(Loader &Code, Context &Owner, std::vector<falx_device *> Devices, Contents Parts);

  Context &context() const { return *Owner; }
  std::span<falx_device *const> devices() const { return Devices; }
  std::span<const KernelIdentity *const> kernels() const { return Kernels; }
  bool contains(const KernelIdentity &Kernel) const;
  bool contains(const falx_device *Candidate) const;
  bool hasSameDevices(const Bundle &Other) const;
  Contents contents() const;

  /// Null for a kernel that the bundle lacks.
  SharedConstants constantsOf(const KernelIdentity &Kernel) const;
  SharedConstants constants() const;
  void setConstant(const falx_constant &Given);
  /// With an empty name, whether the code reads any.
  bool readsConstant(std::string_view Name) const;

  /// The code of one of the bundle's kernels, built if need be.
  Result<SharedKernel> load(const KernelIdentity &Kernel, Device &Dev) const;
  /// Builds every kernel for each device that can run it.
  Status loadAll() const;

  /// The kernels launched through this bundle, which is executable and so never changes.
  KernelTable &launched() { return Launched; }

private:
  Loader &Code;
  const Ref<Context> Owner;
  const std::vector<falx_device *> Devices;
  std::vector<const KernelIdentity *> Kernels;
  mutable std::mutex Mutex;
  Contents Parts; // Guarded by Mutex.
  KernelTable Launched;
};

inline Bundle &unwrap(falx_bundle *Handle) { return *static_cast<Bundle *>(Handle); }
inline const Bundle &unwrap(const falx_bundle *Handle) {
  return *static_cast<const Bundle *>(Handle);
}

} // namespace falx
