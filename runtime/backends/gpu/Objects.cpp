#include "runtime/backends/gpu/Objects.h"

#include <algorithm>

namespace falx::gpu {

/// Whether the processor is that of a Ryzen's own GPU, which not every driver says.
static bool isAmdApu(std::string_view Target) {
  constexpr std::string_view Apus[] = {"gfx801",  "gfx810",  "gfx902",  "gfx909",  "gfx90c",
                                       "gfx1033", "gfx1035", "gfx1036", "gfx1103", "gfx1150",
                                       "gfx1151", "gfx1152", "gfx1153"};
  return std::ranges::count(Apus, Target.substr(0, Target.find(':'))) != 0;
}

Gpu::Gpu(GpuDriver &Driver, DeviceId Id, DeviceDescription Given)
    : About(std::move(Given)), Copies(Driver, Id), Time(Driver, Id) {
  falx_device_facts &Facts = About.Facts;
  const bool IsAmd = About.Target.Triple == format::AmdTriple;
  Facts.name = (About.Name.empty() ? About.Target.Arch : About.Name).c_str();
  Facts.vendor = IsAmd ? "Advanced Micro Devices, Inc." : "NVIDIA Corporation";
  Facts.vendor_id = IsAmd ? AmdGpuVendor : NvidiaVendor;
  Facts.driver_version = Driver.facts().Platform.version;
  Facts.architecture = About.Target.Arch.c_str();
  Facts.extensions = Facts.built_in_kernels = "";
  Facts.aspects |= CommonAspects | aspectBits({FALX_ASPECT_GPU});
  Facts.cache_line_bytes = 128;
  Facts.max_group_size = std::min(Facts.max_group_size, format::MaxGroupSize);
  // RDNA's waves have 32 lanes unless the code asks for 64, and other AMD GPUs halve their waves.
  Facts.sub_group_sizes = IsAmd ? 32 + 64 : Facts.default_sub_group_size;
  Facts.shares_host_memory |= isAmdApu(About.Target.Arch);
}

GpuSet::GpuSet(std::unique_ptr<GpuDriver> Opened, std::vector<DeviceDescription> Found)
    : Driver(std::move(Opened)) {
  for (DeviceDescription &Each : Found)
    Gpus.push_back(std::make_unique<Gpu>(*Driver, Gpus.size(), std::move(Each)));
}

GpuSet::~GpuSet() {
  for (const std::unique_ptr<Gpu> &Each : Gpus)
    for (const std::unique_ptr<GpuMarker> &Spare : Each->Markers.all())
      Driver->destroyEvent(Spare->Untimed);
}

Status refusalAfterFork() {
  return {
      FALX_ERRC_RUNTIME,
      "cannot use a GPU: this process was forked after its parent had started the GPU's driver. "
      "Fork before using SYCL, or call exec in the child."};
}

} // namespace falx::gpu
