// Finds and describes liboffload's GPUs.
#pragma once

#include "runtime/backends/gpu/GpuDriver.h"
#include "runtime/backends/offload/Functions.h"

#include <vector>

namespace falx::offload {

struct Devices {
  /// All of one vendor, because a queue cannot wait for another plugin's events.
  std::vector<void *> Gpus;
  bool AreAmd = false;
  /// The owner of host memory in a copy. It cannot run Falx's kernels.
  void *Host = nullptr;
};

/// Starts the library. AMD's GPUs are preferred, and a failure says what to install.
Result<Devices> findDevices(const Functions &Offload);

Result<gpu::DeviceDescription> describe(const Functions &Offload, const Devices &All,
                                        DeviceId Device);

} // namespace falx::offload
