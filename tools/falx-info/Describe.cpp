#include "tools/falx-info/Describe.h"

#include <falx/native.h>

#include <algorithm>
#include <cstdio>
#include <span>

namespace falx::info {
namespace {

void append(std::string &List, const std::string &Item) {
  List += (List.empty() ? "" : ", ") + Item;
}

std::string subGroupSizes(const falx_device_facts &Facts) {
  std::string List;
  for (std::uint32_t Size = 1; Size != 0; Size *= 2)
    if (Facts.sub_group_sizes & Size)
      append(List, std::to_string(Size));
  return List + " (default " + std::to_string(Facts.default_sub_group_size) + ")";
}

std::string usmKinds(falx_device *Device) {
  std::string List;
  for (const auto &[Aspect, Name] : {std::pair{FALX_ASPECT_USM_DEVICE_ALLOCATIONS, "device"},
                                     {FALX_ASPECT_USM_HOST_ALLOCATIONS, "host"},
                                     {FALX_ASPECT_USM_SHARED_ALLOCATIONS, "shared"},
                                     {FALX_ASPECT_USM_SYSTEM_ALLOCATIONS, "system"}})
    if (falx_device_has(Device, Aspect))
      append(List, Name);
  return List;
}

} // namespace

std::string readableSize(std::uint64_t Bytes) {
  constexpr const char *Units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
  double Value = Bytes;
  std::size_t Unit = 0;
  for (; Value >= 1024 && Unit + 1 < std::size(Units); ++Unit)
    Value /= 1024;
  char Text[32];
  std::snprintf(Text, sizeof Text, "%.4g %s", Value, Units[Unit]);
  return Text;
}

std::string row(const std::string &Label, const std::string &Value) {
  constexpr std::size_t Width = 16;
  return "  " + Label + std::string(Width - std::min(Label.size(), Width - 1), ' ') + Value;
}

std::string describeDevice(falx_device *Device) {
  const falx_device_facts &Facts = *falx_device_describe(Device);
  // The heading starts with the value of FALX_DEVICE that chooses the device.
  constexpr const char *Backends[] = {"cpu", "hip", "cuda", "offload"};
  const falx_backend Kind = falx_platform_describe(falx_device_platform(Device))->backend;
  std::string Text = Backends[Kind] + (":" + std::to_string(falx_device_native(Device))) + "  " +
                     Facts.name + "\n";
  const auto Add = [&](const char *Label, const std::string &Value) {
    Text += row(Label, Value) + "\n";
  };
  Add("architecture", Facts.architecture);
  Add("driver", Facts.driver_version);
  Add("compute units", std::to_string(Facts.compute_units));
  Add("global memory", readableSize(Facts.global_memory_bytes));
  Add("local memory", readableSize(Facts.local_memory_bytes));
  Add("work-groups", "up to " + std::to_string(Facts.max_group_size));
  Add("sub-groups", subGroupSizes(Facts));
  Add("USM", usmKinds(Device));
  return Text;
}

std::string describeAbsentBackends() {
  std::size_t Count = 0;
  const char *const *Reasons = falx_absent_backends(&Count);
  std::string Text = "Back ends with no device\n";
  for (const char *Reason : std::span(Reasons, Count))
    Text += std::string("  ") + Reason + "\n";
  return Text + "\n";
}

} // namespace falx::info
