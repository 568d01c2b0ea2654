#include "runtime/devices/Device.h"

namespace falx {

const char *aspectName(falx_aspect Aspect) {
  static constexpr const char *Names[] = {"cpu",
                                          "gpu",
                                          "accelerator",
                                          "custom",
                                          "emulated",
                                          "host_debuggable",
                                          "fp16",
                                          "fp64",
                                          "atomic64",
                                          "image",
                                          "online_compiler",
                                          "online_linker",
                                          "queue_profiling",
                                          "usm_device_allocations",
                                          "usm_host_allocations",
                                          "usm_atomic_host_allocations",
                                          "usm_shared_allocations",
                                          "usm_atomic_shared_allocations",
                                          "usm_system_allocations",
                                          "ext_intel_device_info_uuid",
                                          "ext_intel_free_memory",
                                          "ext_intel_memory_clock_rate",
                                          "ext_intel_memory_bus_width",
                                          "ext_intel_esimd",
                                          "ext_oneapi_limited_graph",
                                          "ext_oneapi_graph",
                                          "ext_oneapi_bfloat16_math_functions",
                                          "ext_oneapi_queue_profiling_tag",
                                          "ext_oneapi_async_memory_alloc"};
  return static_cast<std::size_t>(Aspect) < std::size(Names) ? Names[Aspect] : "unknown";
}

Device::Device(Platform &Owner, Backend &TheBackend, DeviceId Id, unsigned Ordinal,
               const WarningHandler &Warn)
    : Owner(Owner), TheBackend(TheBackend), Id(Id), Ordinal(Ordinal),
      Facts(TheBackend.deviceFacts(Id)), Clock(TheBackend, Id), Memory(*this, Warn) {}

bool Device::has(falx_aspect Aspect) const {
  switch (Aspect) {
  case FALX_ASPECT_UUID:
    return !query(FALX_QUERY_UUID_LOW).failed();
  case FALX_ASPECT_FREE_MEMORY:
    return !query(FALX_QUERY_FREE_MEMORY).failed();
  case FALX_ASPECT_MEMORY_CLOCK_RATE:
    return !query(FALX_QUERY_MEMORY_CLOCK_MHZ).failed();
  case FALX_ASPECT_MEMORY_BUS_WIDTH:
    return !query(FALX_QUERY_MEMORY_BUS_BITS).failed();
  case FALX_ASPECT_ESIMD: {
    const Result<std::uint64_t> Answer = query(FALX_QUERY_ESIMD);
    return !Answer.failed() && *Answer != 0;
  }
  case FALX_ASPECT_LIMITED_GRAPH:
  case FALX_ASPECT_BFLOAT16_MATH:
  case FALX_ASPECT_PROFILING_TAG:
  case FALX_ASPECT_ASYNC_MEMORY_ALLOC:
    return true;
  default:
    return Aspect < FALX_ASPECT_UUID && (Facts.aspects >> Aspect & 1) != 0;
  }
}

Result<std::uint64_t> Device::query(falx_query Question) const {
  if (hasLostDriver())
    return lostDriverError();
  // What the program has freed counts as free.
  if (Question == FALX_QUERY_FREE_MEMORY)
    Memory.trim();
  return TheBackend.query(Id, Question);
}

void Device::leaveDriver(DriverLoss Cause) {
  // A device that runs on the host has no driver to lose, and serves static destructors too.
  if (!TheBackend.facts().UsesHostMemory && !hasLostDriver())
    Loss = Cause;
}

Status Device::lostDriverError() const {
  return {FALX_ERRC_RUNTIME,
          std::string("cannot use ") + Facts.name +
              (Loss == DriverLoss::Exit
                   ? ": the program is exiting and the driver has been shut down. Finish with the "
                     "device before main returns."
                   : ": this process was forked after the driver had started, which no GPU driver "
                     "allows. Fork before using SYCL, or call exec in the child.")};
}

} // namespace falx
