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
                                          "ext_oneapi_async_memory_alloc",
                                          "ext_intel_pci_address",
                                          "ext_intel_device_id",
                                          "ext_intel_gpu_eu_count",
                                          "ext_intel_gpu_eu_simd_width",
                                          "ext_intel_gpu_slices",
                                          "ext_intel_gpu_subslices_per_slice",
                                          "ext_intel_gpu_eu_count_per_subslice",
                                          "ext_intel_gpu_hw_threads_per_eu",
                                          "ext_intel_max_mem_bandwidth",
                                          "ext_oneapi_fragment",
                                          "ext_oneapi_chunk",
                                          "ext_oneapi_tangle",
                                          "ext_oneapi_ballot_group",
                                          "ext_oneapi_fixed_size_group",
                                          "ext_oneapi_tangle_group",
                                          "ext_oneapi_opportunistic_group",
                                          "ext_oneapi_clock_sub_group",
                                          "ext_oneapi_clock_work_group",
                                          "ext_oneapi_clock_device",
                                          "root_sync"};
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
  case FALX_ASPECT_PCI_ADDRESS:
    return !query(FALX_QUERY_PCI_ADDRESS).failed();
  case FALX_ASPECT_DEVICE_ID:
    return !query(FALX_QUERY_PCI_DEVICE_ID).failed();
  case FALX_ASPECT_ESIMD: {
    const Result<std::uint64_t> Answer = query(FALX_QUERY_ESIMD);
    return !Answer.failed() && *Answer != 0;
  }
  case FALX_ASPECT_LIMITED_GRAPH:
  case FALX_ASPECT_BFLOAT16_MATH:
  case FALX_ASPECT_PROFILING_TAG:
  case FALX_ASPECT_ASYNC_MEMORY_ALLOC:
  case FALX_ASPECT_FRAGMENT:
  case FALX_ASPECT_CHUNK:
  case FALX_ASPECT_TANGLE:
  case FALX_ASPECT_BALLOT_GROUP:
  case FALX_ASPECT_FIXED_SIZE_GROUP:
  case FALX_ASPECT_TANGLE_GROUP:
  case FALX_ASPECT_OPPORTUNISTIC_GROUP:
  case FALX_ASPECT_CLOCK_SUB_GROUP:
  case FALX_ASPECT_CLOCK_WORK_GROUP:
  case FALX_ASPECT_CLOCK_DEVICE:
  case FALX_ASPECT_ROOT_SYNC:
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

PeerSupport Device::peerSupport(const Device &Peer) const {
  if (&Peer == this || &Peer.TheBackend != &TheBackend || hasLostDriver())
    return PeerSupport::None;
  return TheBackend.peerSupport(Id, Peer.Id);
}

// The driver's mapping stays when the program disables access, since buffers move through it too.
Status Device::setPeerAccess(const Device &Peer, bool Enabled) {
  const auto Refuse = [&](falx_errc Code, const char *Cause) {
    return Status(Code, std::string("cannot ") + (Enabled ? "enable" : "disable") +
                            " access from " + Facts.name + " to " + Peer.Facts.name + Cause);
  };
  if (Enabled &&
      (peerSupport(Peer) == PeerSupport::None || !TheBackend.enablePeerAccess(Id, Peer.Id)))
    return Refuse(FALX_ERRC_FEATURE_NOT_SUPPORTED,
                  ": it cannot reach that device's memory. Ask ext_oneapi_can_access_peer first.");
  const std::lock_guard Guard(PeersLock);
  if (Enabled ? EnabledPeers.insert(&Peer).second : EnabledPeers.erase(&Peer) != 0)
    return Status::ok();
  return Refuse(FALX_ERRC_INVALID, Enabled ? ": it is enabled already" : ": it is not enabled");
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
