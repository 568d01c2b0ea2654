#include "runtime/programs/Bundle.h"

#include <algorithm>

namespace falx {

Bundle::Bundle(Loader &Code, Context &Owner, std::vector<falx_device *> Devices, Contents Parts)
    : Code(Code), Owner(&Owner), Devices(std::move(Devices)), Parts(std::move(Parts)) {
  for (const auto &[Kernel, Values] : this->Parts.Kernels)
    Kernels.push_back(Kernel);
}

bool Bundle::contains(const KernelIdentity &Kernel) const {
  return std::binary_search(Kernels.begin(), Kernels.end(), &Kernel, std::less<>());
}

bool Bundle::contains(const falx_device *Candidate) const {
  return std::find(Devices.begin(), Devices.end(), Candidate) != Devices.end();
}

bool Bundle::hasSameDevices(const Bundle &Other) const {
  return std::is_permutation(Devices.begin(), Devices.end(), Other.Devices.begin(),
                             Other.Devices.end());
}

Bundle::Contents Bundle::contents() const {
  const std::lock_guard Lock(Mutex);
  return Parts;
}

Bundle::SharedConstants Bundle::constantsOf(const KernelIdentity &Kernel) const {
  const std::lock_guard Lock(Mutex);
  const auto Found = Parts.Kernels.find(&Kernel);
  return Found == Parts.Kernels.end() ? nullptr : Found->second;
}

Bundle::SharedConstants Bundle::constants() const {
  const std::lock_guard Lock(Mutex);
  return Parts.Values;
}

void Bundle::setConstant(const falx_constant &Given) {
  // Other bundles share the old values, and kernels that shared them go on sharing the new.
  std::map<SharedConstants, SharedConstants> Replacements;
  const auto Replace = [&](SharedConstants &Values) {
    SharedConstants &New = Replacements[Values];
    if (!New) {
      Constants Changed = *Values;
      if (Given.value)
        Changed[Given.name] = bytesOf(Given);
      else
        Changed.erase(Given.name);
      New = std::make_shared<Constants>(std::move(Changed));
    }
    Values = New;
  };
  const std::lock_guard Lock(Mutex);
  Replace(Parts.Values);
  for (auto &[Kernel, Values] : Parts.Kernels)
    Replace(Values);
}

bool Bundle::readsConstant(std::string_view Name) const {
  return std::any_of(Kernels.begin(), Kernels.end(), [&](const KernelIdentity *Kernel) {
    const std::optional<registry::Site> Definition = registry::definitionOf(*Kernel);
    if (!Definition)
      return false;
    const Result<Sources> Ir = Code.builder().gather(*Definition);
    return !Ir.failed() && Ir->readsConstant(Name);
  });
}

Result<SharedKernel> Bundle::load(const KernelIdentity &Kernel, Device &Dev) const {
  const std::optional<registry::Site> Definition = registry::definitionOf(Kernel);
  if (!Definition)
    return Status(FALX_ERRC_BUILD, "cannot prepare kernel '" + Kernel.name() +
                                       "': its library has been closed; open it again");
  return Code.load(Kernel, *Definition, Dev, *constantsOf(Kernel));
}

Status Bundle::loadAll() const {
  for (const KernelIdentity *Kernel : Kernels)
    for (falx_device *Each : Devices)
      if (Kernel->isCompatible(unwrap(Each)))
        if (const Result<SharedKernel> Loaded = load(*Kernel, unwrap(Each)); Loaded.failed())
          return Loaded.status();
  return Status::ok();
}

} // namespace falx
