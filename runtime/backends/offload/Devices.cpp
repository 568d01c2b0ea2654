#include "runtime/backends/offload/Devices.h"

#include "runtime/backends/Common.h"

namespace falx::offload {

static Result<Plugin> pluginOf(const Functions &Offload, void *Device) {
  const Result<void *> Platform = ask<void *>(Offload.GetDeviceInfo, Device, DeviceInfo::Platform);
  if (Platform.failed())
    return Platform.status();
  return ask<Plugin>(Offload.GetPlatformInfo, *Platform, PlatformInfo::Plugin);
}

Result<Devices> findDevices(const Functions &Offload) {
  using Handles = std::vector<void *>;
  Handles All, Amd, Nvidia;
  const auto Append = [](void *Device, void *List) {
    static_cast<Handles *>(List)->push_back(Device);
    return true;
  };
  Status Outcome = call(Offload.Init);
  if (!Outcome.failed())
    Outcome = call(Offload.IterateDevices, Append, &All);
  if (Outcome.failed())
    return Outcome;

  void *Host = nullptr;
  for (void *Each : All) {
    const Result<Plugin> Owner = pluginOf(Offload, Each);
    if (Owner.failed())
      return Owner.status();
    if (*Owner == Plugin::Host)
      Host = Each;
    else if (*Owner == Plugin::Amd || *Owner == Plugin::Cuda)
      (*Owner == Plugin::Amd ? Amd : Nvidia).push_back(Each);
  }
  if (Amd.empty() && Nvidia.empty())
    return Status(FALX_ERRC_PLATFORM,
                  Offload.Lib.name() +
                      " finds no GPU. It must be able to open libhsa-runtime64.so for "
                      "an AMD GPU, or libcuda.so for an NVIDIA GPU.");
  return Devices{Amd.empty() ? Nvidia : Amd, !Amd.empty(), Host};
}

/// liboffload does not tell an NVIDIA GPU's architecture. It numbers devices as the driver does.
static Result<CodeTarget> nvidiaTarget(DeviceId Device) {
  gpu::OpenedDriver Cuda = gpu::openCuda();
  if (Cuda.failed())
    return Cuda.status();
  const Result<gpu::DeviceDescription> About = (*Cuda)->describe(Device);
  if (About.failed())
    return About.status();
  return About->Target;
}

Result<gpu::DeviceDescription> describe(const Functions &Offload, const Devices &All,
                                        DeviceId Device) {
  Status Outcome;
  const auto Read = [&]<typename T>(DeviceInfo What, T &Into) {
    if (!Outcome.failed())
      Outcome = call(Offload.GetDeviceInfo, All.Gpus[Device], What, sizeof(T), &Into);
  };
  gpu::DeviceDescription About;
  falx_device_facts &Known = About.Facts;
  char Name[1024] = {}, Product[1024] = {};
  Read(DeviceInfo::Name, Name);
  Read(DeviceInfo::ProductName, Product);
  Read(DeviceInfo::MaxGroupSize, Known.max_group_size);
  Read(DeviceInfo::MaxGroupExtents, Known.max_group_extent);
  Read(DeviceInfo::ComputeUnits, Known.compute_units);
  Read(DeviceInfo::ClockMHz, Known.clock_mhz);
  Read(DeviceInfo::GlobalBytes, Known.global_memory_bytes);
  Read(DeviceInfo::LocalBytes, Known.local_memory_bytes);
  if (Outcome.failed())
    return Outcome;

  // An AMD GPU's name is its processor.
  const Result<CodeTarget> Target =
      All.AreAmd ? CodeTarget{std::string(format::AmdTriple), Name, {}} : nvidiaTarget(Device);
  if (Target.failed())
    return Target.status();
  About.Name = Product;
  About.Target = *Target;
  Known.default_sub_group_size = All.AreAmd && !Target->Arch.starts_with("gfx1") ? 64 : 32;
  Known.aspects = aspectBits({FALX_ASPECT_USM_SHARED_ALLOCATIONS});
  return About;
}

} // namespace falx::offload
