// Starting, choosing a device, and asking about it.
#include "unittests/fake-hip/Machine.h"

#include <algorithm>
#include <cstring>

namespace fake_hip {
namespace {

/// By the values of hipDeviceAttribute_t.
std::map<int, int> attributesOf(const Machine &M, int Index) {
  const Gpu &Device = M.gpu(Index);
  return {{/*EccEnabled*/ 0, 1},
          {/*ClockRate*/ 5, 2'100'000},
          {/*ConcurrentManagedAccess*/ 9, 1},
          {/*CooperativeLaunch*/ 10, Device.HasCooperativeLaunch},
          {/*HostNativeAtomicSupported*/ 15, Device.HasPcieAtomics},
          {/*Integrated*/ 16, Device.IsIntegrated},
          {/*L2CacheSize*/ 19, 4 << 20},
          {/*ManagedMemory*/ 24, M.Chosen.HasHmm},
          {/*MaxBlockDimX*/ 26, MaxThreads},
          {/*MaxBlockDimY*/ 27, MaxThreads},
          {/*MaxBlockDimZ*/ 28, MaxThreads},
          {/*MaxThreadsPerBlock*/ 56, MaxThreads},
          {/*MaxThreadsPerMultiProcessor*/ 57, 2048},
          {/*MemoryBusWidth*/ 59, Device.MemoryBusBits},
          {/*MemoryClockRate*/ 60, Device.MemoryClockKHz},
          {/*MultiprocessorCount*/ 63, ComputeUnits},
          {/*PageableMemoryAccess*/ 65, 0},
          {/*MaxSharedMemoryPerBlock*/ 74, LocalMemoryBytes},
          {/*WarpSize*/ 87, Device.Target.starts_with("gfx9") ? 64 : 32}};
}

/// HIP 5.2 is older than MI300 and RDNA 3.
bool isKnown(const Gpu &Device) {
  return Version >= 6'00'00000 || Device.Target.starts_with("gfx8") ||
         Device.Target.starts_with("gfx90") || Device.Target.starts_with("gfx10");
}

} // namespace

Code describe(const Gpu &Device, void *Properties, std::size_t Bytes, std::size_t TargetOffset) {
  std::memset(Properties, '?', Bytes);
  std::strcpy(static_cast<char *>(Properties) + TargetOffset, Device.Target.c_str());
  return Success;
}

HIP_API const char *hipGetErrorName(int Error) {
  switch (Error) {
  case InvalidValue:
    return "hipErrorInvalidValue";
  case OutOfMemory:
    return "hipErrorOutOfMemory";
  case InvalidImage:
    return "hipErrorInvalidImage";
  case NoBinaryForGpu:
    return "hipErrorNoBinaryForGpu";
  case SharedObjectInitFailed:
    return "hipErrorSharedObjectInitFailed";
  case NotFound:
    return "hipErrorNotFound";
  case IllegalAddress:
    return "hipErrorIllegalAddress";
  default:
    return "hipErrorUnknown";
  }
}

HIP_API int hipInit(unsigned Flags) {
  return serve(__func__, [&](Machine &M) {
    require(Flags == 0, "the flags must be 0");
    if (M.Chosen.Gpus.empty())
      return NoDevice;
    return std::ranges::all_of(M.Chosen.Gpus, isKnown) ? Success : InvalidDevice;
  });
}

HIP_API int hipRuntimeGetVersion(int *Out) {
  return serve(__func__, [&](Machine &M) { return answer(Out, M.version()); });
}

HIP_API int hipGetDeviceCount(int *Out) {
  return serve(__func__, [&](Machine &M) {
    *Out = M.Chosen.Gpus.size();
    return *Out ? Success : NoDevice;
  });
}

HIP_API int hipGetDevice(int *Out) {
  return serve(__func__, [&](Machine &M) { return answer(Out, M.currentDevice()); });
}

HIP_API int hipSetDevice(int Device) {
  return serve(__func__, [&](Machine &M) {
    M.gpu(Device);
    M.currentDevice() = Device;
    M.useCurrentDevice();
    return Success;
  });
}

HIP_API int hipDeviceGetName(char *Out, int Bytes, int Device) {
  return serve(__func__, [&](Machine &M) {
    M.gpu(Device);
    std::snprintf(Out, Bytes, "Fake AMD GPU %d", Device);
    return Success;
  });
}

HIP_API int hipDeviceGetUuid(char *Out, int Device) {
  return serve(__func__, [&](Machine &M) {
    std::strncpy(Out, M.gpu(Device).Uuid.c_str(), 16);
    return Success;
  });
}

HIP_API int hipDeviceGetPCIBusId(char *Out, int Bytes, int Device) {
  return serve(__func__, [&](Machine &M) {
    std::snprintf(Out, Bytes, "%s", M.gpu(Device).PciAddress.c_str());
    return Success;
  });
}

HIP_API int hipDeviceGetAttribute(int *Out, int Attribute, int Device) {
  return serve(__func__, [&](Machine &M) {
    const std::map<int, int> Known = attributesOf(M, Device);
    require(Known.contains(Attribute), "the fake does not know this attribute; add it");
    return answer(Out, Known.at(Attribute));
  });
}

HIP_API int hipDeviceTotalMem(std::size_t *Out, int Device) {
  return serve(__func__, [&](Machine &M) { return answer(Out, M.gpu(Device).MemoryBytes); });
}

HIP_API int hipDeviceCanAccessPeer(int *Out, int Device, int Peer) {
  return serve(__func__, [&](Machine &M) {
    return answer(Out, &M.gpu(Device) != &M.gpu(Peer) && M.Chosen.HasPeerAccess);
  });
}

HIP_API int hipDeviceGetP2PAttribute(int *Out, int Attribute, int Device, int Peer) {
  return serve(__func__, [&](Machine &M) {
    require(Attribute == 2, "the fake knows only hipDevP2PAttrNativeAtomicSupported");
    require(&M.gpu(Device) != &M.gpu(Peer), "a device is no peer of itself");
    return answer(Out, M.Chosen.HasPeerAtomics);
  });
}

HIP_API int hipDeviceEnablePeerAccess(int Peer, unsigned Flags) {
  return serve(__func__, [&](Machine &M) {
    const int Device = M.useCurrentDevice();
    require(Flags == 0 && &M.gpu(Device) != &M.gpu(Peer) && M.Chosen.HasPeerAccess,
            "the current device cannot reach this peer");
    return M.Peers.emplace(Device, Peer).second ? Success : PeerAlreadyEnabled;
  });
}

} // namespace fake_hip
