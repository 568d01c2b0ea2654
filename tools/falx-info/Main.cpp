// falx-info: shows the devices that programs get, and the disk cache.
#include <falx/device.h>
#include <falx/native.h>
#include <falx/program.h>

#include <cinttypes>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>

namespace {

constexpr const char *Usage = R"(usage: falx-info [option]

Lists the devices, best first, and for each back end that has none, why.

  --cache        Show only the disk cache of compiled kernels
  --clear-cache  Empty the disk cache
  --help         Show this text
  --version      Show the version of Falx

FALX_DEVICE and ONEAPI_DEVICE_SELECTOR apply as they do to any program.
)";

int fail(falx_error *Error) {
  std::fflush(stdout);
  std::fprintf(stderr, "falx-info: %s\n", falx_error_message(Error));
  falx_release(Error);
  return 1;
}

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

void showDevice(falx_device *Device) {
  const auto Row = [](const char *Label, const std::string &Value) {
    std::printf("  %-16s%s\n", Label, Value.c_str());
  };
  const falx_device_facts &Facts = *falx_device_describe(Device);
  // The label is the value of FALX_DEVICE that chooses the device.
  constexpr const char *Backends[] = {"cpu", "hip", "cuda", "offload"};
  const falx_backend Kind = falx_platform_describe(falx_device_platform(Device))->backend;
  std::printf("%s:%d  %s\n", Backends[Kind], falx_device_native(Device), Facts.name);
  Row("architecture", Facts.architecture);
  Row("driver", Facts.driver_version);
  Row("compute units", std::to_string(Facts.compute_units));
  Row("global memory", readableSize(Facts.global_memory_bytes));
  Row("local memory", readableSize(Facts.local_memory_bytes));
  Row("work-groups", "up to " + std::to_string(Facts.max_group_size));
  Row("sub-groups", subGroupSizes(Facts));
  Row("USM", usmKinds(Device));
  std::puts("");
}

int showDevices() {
  falx_platform *const *Platforms = nullptr;
  std::size_t Count = 0;
  if (falx_error *Error = falx_platforms(&Platforms, &Count))
    return fail(Error);
  for (const falx_platform *Platform : std::span(Platforms, Count)) {
    falx_device *const *Devices = falx_platform_devices(Platform, &Count);
    for (falx_device *Device : std::span(Devices, Count))
      showDevice(Device);
  }
  const char *const *Reasons = falx_absent_backends(&Count);
  std::puts("Back ends with no device");
  for (const char *Reason : std::span(Reasons, Count))
    std::printf("  %s\n", Reason);
  std::puts("");
  return 0;
}

int showCache() {
  if (!*falx_cache_folder()) {
    std::puts("Disk cache: none. Set FALX_CACHE_DIR or HOME to have one.");
    return 0;
  }
  std::uint64_t Files = 0, Bytes = 0, Limit = 0;
  falx_cache_usage(&Files, &Bytes, &Limit);
  std::printf("Disk cache: %s\n  %" PRIu64 " %s, %s of at most %s\n", falx_cache_folder(), Files,
              Files == 1 ? "file" : "files", readableSize(Bytes).c_str(),
              readableSize(Limit).c_str());
  return 0;
}

int clearCache() {
  falx_error *Error = falx_cache_clear();
  return Error ? fail(Error) : showCache();
}

} // namespace

int main(int Count, char **Arguments) {
  if (Count == 1)
    return showDevices() || showCache();
  const std::string_view Option = Count == 2 ? Arguments[1] : "";
  if (Option == "--cache")
    return showCache();
  if (Option == "--clear-cache")
    return clearCache();
  if (Option == "--version" || Option == "--help" || Option == "-h") {
    std::fputs(Option == "--version" ? "Falx " FALX_VERSION "\n" : Usage, stdout);
    return 0;
  }
  std::fprintf(stderr, "falx-info: unexpected argument '%s'\n%s", Arguments[Count - 1], Usage);
  return 2;
}
