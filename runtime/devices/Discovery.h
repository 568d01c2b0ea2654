// Opens the back ends, and finds the devices that the environment lets a program see.
#pragma once

#include "runtime/devices/DeviceFilter.h"
#include "runtime/devices/Platform.h"

namespace falx {

class Tracer;

struct DiscoveryOptions {
  std::function<Result<std::shared_ptr<Backend>>(falx_backend)> OpenBackend = openInstalled;
  /// FALX_DEVICE and ONEAPI_DEVICE_SELECTOR. Empty is unset.
  std::string DeviceFilter;
  std::string OneApiSelector;
  /// Whether the machine has an AMD GPU that the user has not hidden, working or not.
  std::function<bool()> HasAmdGpu = [] { return false; };

  static Result<std::shared_ptr<Backend>> openInstalled(falx_backend Kind);
  static bool systemHasAmdGpu();
};

/// Owns the platforms, and so the back ends and the devices.
class Discovery {
public:
  /// `Trace` may be null.
  Discovery(const DiscoveryOptions &Options, Tracer *Trace, const WarningHandler &Warn);

  /// The platforms that have a device, best first. Fails if a device filter cannot be met.
  Result<std::span<falx_platform *const>> platforms() const;
  /// For each back end that offers no device, why.
  std::span<const char *const> absentBackends() const { return AbsentLines; }
  /// The devices of all platforms, by Device::ordinal.
  std::span<Device *const> devices() const { return Devices; }

  /// For the making of a queue. Says once why the CPU is the only device, if there is an AMD GPU.
  void explainFallback() const;

  void releaseDefaultContexts();

private:
  struct Filters;

  Status findPlatforms(const DiscoveryOptions &Options);
  std::string addPlatform(falx_backend Kind, std::shared_ptr<Backend> Opened,
                          const Filters &Wanted);

  const WarningHandler &Warn;
  Status Outcome;
  std::vector<std::unique_ptr<Platform>> Platforms;
  std::vector<falx_platform *> Handles;
  std::vector<Device *> Devices;
  std::vector<std::string> Absent;
  std::vector<const char *> AbsentLines;
  std::string FallbackNotice;
  mutable std::atomic<bool> HasExplained = false;
};

} // namespace falx
