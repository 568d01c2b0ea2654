#include "runtime/devices/Discovery.h"

#include "runtime/trace/Tracer.h"

#include <cstdlib>
#include <glob.h>

namespace falx {

/// A device must pass both.
struct Discovery::Filters {
  const DeviceFilter &Falx, &OneApi;

  /// The variables that are set, for messages.
  std::string settings() const {
    const bool Both = !Falx.setting().empty() && !OneApi.setting().empty();
    return Falx.setting() + (Both ? " with " : "") + OneApi.setting();
  }
};

Result<std::shared_ptr<Backend>> DiscoveryOptions::openInstalled(falx_backend Kind) {
  Result<std::unique_ptr<Backend>> Opened = openBackend(Kind);
  if (Opened.failed())
    return Opened.status();
  return std::shared_ptr<Backend>(std::move(*Opened));
}

bool DiscoveryOptions::systemHasAmdGpu() {
  for (const char *Hiding : {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"})
    if (const char *Value = std::getenv(Hiding); Value && (!*Value || *Value == '-'))
      return false;
  // The kernel driver has an entry for each of its devices, named after its PCI address.
  glob_t Found{};
  const bool HasAny = ::glob("/sys/bus/pci/drivers/amdgpu/*:*", GLOB_NOSORT, nullptr, &Found) == 0;
  ::globfree(&Found);
  return HasAny;
}

Discovery::Discovery(const DiscoveryOptions &Options, Tracer *Trace, const WarningHandler &Warn)
    : Warn(Warn) {
  const TraceScope Discovering(Trace, "start-up", "find devices");
  Outcome = findPlatforms(Options);
  for (const std::string &Line : Absent)
    AbsentLines.push_back(Line.c_str());
}

/// Returns why the back end offers no device, or else nothing.
std::string Discovery::addPlatform(falx_backend Kind, std::shared_ptr<Backend> Opened,
                                   const Filters &Wanted) {
  const unsigned Count = Opened->facts().DeviceCount;
  std::vector<DeviceId> Visible;
  for (DeviceId Id = 0; Id < Count; ++Id)
    if (Wanted.Falx.allows(Kind, Id) && Wanted.OneApi.allows(Kind, Id))
      Visible.push_back(Id);
  if (Visible.empty())
    return "it has " + std::to_string(Count) + (Count == 1 ? " device" : " devices") +
           ", numbered from 0, and " + Wanted.settings() + " selects none";
  Platforms.push_back(std::make_unique<Platform>(std::move(Opened), Visible, Devices.size(), Warn));
  Handles.push_back(Platforms.back().get());
  for (falx_device *Each : Platforms.back()->devices())
    Devices.push_back(&unwrap(Each));
  return {};
}

Status Discovery::findPlatforms(const DiscoveryOptions &Options) {
  const Result<DeviceFilter> Falx = DeviceFilter::parseFalxDevice(Options.DeviceFilter);
  const Result<DeviceFilter> OneApi = DeviceFilter::parseOneApiSelector(Options.OneApiSelector);
  if (Falx.failed() || OneApi.failed())
    return Falx.failed() ? Falx.status() : OneApi.status();
  const Filters Wanted{*Falx, *OneApi};

  std::string Reasons;
  for (const falx_backend Kind :
       {FALX_BACKEND_HIP, FALX_BACKEND_CUDA, FALX_BACKEND_OFFLOAD, FALX_BACKEND_CPU}) {
    const std::string Label = std::string(backendName(Kind)) + ": ";
    if (!Falx->mayAllow(Kind) || !OneApi->mayAllow(Kind)) {
      Absent.push_back(Label + "hidden by " + Wanted.settings());
      continue;
    }
    // liboffload would list again the GPUs that HIP and CUDA have.
    if (Kind == FALX_BACKEND_OFFLOAD && !Falx->names(Kind) && !OneApi->names(Kind)) {
      Absent.push_back(Label + "used only when asked for, with FALX_DEVICE=offload");
      continue;
    }
    Result<std::shared_ptr<Backend>> Opened = Options.OpenBackend(Kind);
    const std::string Reason =
        Opened.failed() ? Opened.status().message() : addPlatform(Kind, std::move(*Opened), Wanted);
    if (!Reason.empty()) {
      Absent.push_back(Label + Reason);
      Reasons += "\n  " + Absent.back();
    }
  }
  // With no filter HIP is tried first, and the CPU always has a device.
  if (Wanted.settings().empty() && Platforms.size() == 1 && Devices.front()->has(FALX_ASPECT_CPU) &&
      Options.HasAmdGpu())
    FallbackNotice = "running on the CPU, although this machine has an AMD GPU. " + Absent.front() +
                     " Set FALX_DEVICE=cpu to choose the CPU without this message.";
  if (Platforms.empty() && !Wanted.settings().empty())
    return {FALX_ERRC_RUNTIME, Wanted.settings() +
                                   " matches no device. Unset it, or run falx-info to see "
                                   "what this machine has." +
                                   Reasons};
  return Status::ok();
}

Result<std::span<falx_platform *const>> Discovery::platforms() const {
  if (Outcome.failed())
    return Outcome;
  return std::span<falx_platform *const>(Handles);
}

void Discovery::explainFallback() const {
  if (!FallbackNotice.empty() && !HasExplained.exchange(true))
    Warn(FallbackNotice);
}

void Discovery::releaseDefaultContexts() {
  for (const std::unique_ptr<Platform> &Each : Platforms)
    Each->releaseDefaultContext();
}

} // namespace falx
