// falx-info: shows the devices that programs get and the disk cache, and tests the devices.
#include "tools/falx-info/Describe.h"
#include "tools/falx-info/SelfTest.h"

#include <falx/program.h>

#include <cinttypes>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>
#include <vector>

using namespace falx::info;

namespace {

constexpr const char *Usage = R"(usage: falx-info [option]

Lists the devices, best first, and for each back end that has none, why.

  --cache        Show only the disk cache of compiled kernels
  --clear-cache  Empty the disk cache
  --help         Show this text
  --self-test    Check each device, and write the results to falx-self-test.txt
  --version      Show the version of Falx

FALX_DEVICE and ONEAPI_DEVICE_SELECTOR apply as they do to any program.
)";

int fail(falx_error *Error) {
  std::fflush(stdout);
  std::fprintf(stderr, "falx-info: %s\n", falx_error_message(Error));
  falx_release(Error);
  return 1;
}

using DeviceList = std::span<falx_device *const>;

int withDevices(int (*Action)(DeviceList)) {
  falx_platform *const *Platforms = nullptr;
  std::size_t Count = 0;
  if (falx_error *Error = falx_platforms(&Platforms, &Count))
    return fail(Error);
  std::vector<falx_device *> All;
  for (const falx_platform *Platform : std::span(Platforms, Count)) {
    falx_device *const *Devices = falx_platform_devices(Platform, &Count);
    All.insert(All.end(), Devices, Devices + Count);
  }
  return Action(All);
}

int showDevices(DeviceList Devices) {
  for (falx_device *Each : Devices)
    std::puts(describeDevice(Each).c_str());
  std::fputs(describeAbsentBackends().c_str(), stdout);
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
    return withDevices(showDevices) || showCache();
  const std::string_view Option = Count == 2 ? Arguments[1] : "";
  if (Option == "--cache")
    return showCache();
  if (Option == "--self-test")
    return withDevices(runSelfTest);
  if (Option == "--clear-cache")
    return clearCache();
  if (Option == "--version" || Option == "--help" || Option == "-h") {
    std::fputs(Option == "--version" ? "Falx " FALX_VERSION "\n" : Usage, stdout);
    return 0;
  }
  std::fprintf(stderr, "falx-info: unexpected argument '%s'\n%s", Arguments[Count - 1], Usage);
  return 2;
}
