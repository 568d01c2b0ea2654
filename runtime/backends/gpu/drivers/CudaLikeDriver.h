// The part of a driver that HIP and CUDA share. HIP copies most of the signatures, flags and error
// numbers of CUDA's driver API, so only the functions' names differ here.
#pragma once

#include "runtime/backends/gpu/GpuDriver.h"
#include "runtime/backends/gpu/drivers/Library.h"

namespace falx::gpu {

/// A function that returns an error number. Handles and device addresses are pointer-sized.
template <typename... Parameters> using Function = Symbol<int(Parameters...)>;

/// The numbers by which a driver knows the attributes of a device.
struct Attributes {
  int MaxThreads, MaxBlockX, LocalBytes, WaveSize, ComputeUnits, ClockKHz, CacheBytes;
  int ErrorCorrection, Integrated, HostAtomics, ConcurrentManaged, PageableAccess;
  int MemoryClockKHz, MemoryBusBits, CooperativeLaunch;
  /// Of the link between two devices.
  int PeerAtomics;
};

class CudaLikeDriver : public GpuDriver, public GraphFunctions, public InteropFunctions {
public:
  /// Starts the library, and counts its devices. A failure is followed by `Remedy`.
  static OpenedDriver start(std::unique_ptr<CudaLikeDriver> Driver, const char *Remedy);

  Result<DeviceDescription> describe(DeviceId Device) override;
  Result<std::uint64_t> query(DeviceId Device, falx_query Question) override;

  Result<void *> allocate(DeviceId Device, falx_usm_kind Kind, std::size_t Bytes) override;
  Status deallocate(DeviceId Device, falx_usm_kind Kind, void *Memory) override;
  PeerSupport peerSupport(DeviceId Device, DeviceId Peer) override;
  Status unloadModule(Handle Module) override;
  Result<FoundFunction> findFunction(Handle Module, const char *Name) override;
  Result<int> cooperativeBlocks(Handle Kernel, std::uint32_t Threads,
                                std::uint32_t LocalBytes) override;

  Result<Handle> createStream(DeviceId Device, Priority Level) override;
  Status destroyStream(Handle Stream) override;
  Status launch(Handle Stream, const KernelCall &Call) override;
  Status fill(Handle Stream, const Fill &Work) override;
  void hint(Handle Stream, const Hint &Work) override;
  Result<bool> isIdle(Handle Stream) override;
  Status synchronize(Handle Stream) override;

  Status record(Handle Stream, Handle &Event, bool Timed) override;
  Status orderAfter(Handle Stream, Handle Event) override;
  Result<bool> hasFired(Handle Event) override;
  Status wait(Handle Event) override;
  void destroyEvent(Handle Event) override;
  Result<float> millisecondsBetween(Handle From, Handle To) override;

  GraphFunctions *graphs() override { return HasGraphs ? this : nullptr; }
  InteropFunctions *interop() override { return this; }

  Status beginCapture(Handle Stream) override;
  Result<CapturedNodes> captureTail(Handle Stream) override;
  Status setCaptureTail(Handle Stream, const CapturedNodes &Tail) override;
  Result<Handle> endCapture(Handle Stream) override;
  Status replay(Handle Stream, Handle Graph) override;
  void destroyGraph(Handle Graph) override;

protected:
  CudaLikeDriver(falx_backend Kind, Library Opened, const Attributes &Numbers);

  /// Makes the device current on this thread, unless it is already.
  virtual Status select(DeviceId Device) = 0;
  /// Sets the target, and the aspects that no common attribute gives.
  virtual Status describeTarget(DeviceId Device, DeviceDescription &About) = 0;
  /// Sets VersionText, and what depends on the library's version, once the devices are counted.
  virtual void adaptToVersion() = 0;
  /// May be null.
  virtual const char *errorName(int Code) const = 0;

  /// Called after each failure, so that the program's own use of the library does not meet it.
  virtual void forgetFailure() const {}

  /// Every call goes through here. Returns the library's error number.
  template <typename... Parameters>
  int attempt(const Function<Parameters...> &Callee,
              std::type_identity_t<Parameters>... Arguments) const {
    const int Code = Callee.Call(Arguments...);
    if (Code != 0 && Code != NotReady) [[unlikely]]
      forgetFailure();
    return Code;
  }
  template <typename... Parameters>
  Status call(const Function<Parameters...> &Callee,
              std::type_identity_t<Parameters>... Arguments) const {
    const int Code = attempt(Callee, Arguments...);
    return Code == 0 ? Status::ok() : failure(Callee.Name, Code);
  }
  /// The same, with the device current.
  template <typename... Parameters>
  Status callOn(DeviceId Device, const Function<Parameters...> &Callee,
                std::type_identity_t<Parameters>... Arguments) {
    if (Status Selected = select(Device); Selected.failed())
      return Selected;
    return call(Callee, Arguments...);
  }

  Result<int> attribute(DeviceId Device, int Number) const;
  bool canAccessPeer(DeviceId Device, DeviceId Peer) const;
  static bool isPeerEnabled(int Code) { return Code == 0 || Code == PeerAlreadyEnabled; }
  /// Whether the library takes these pitches. Longer rows are copied one by one.
  static bool fitsPitch(std::size_t To, std::size_t From) {
    return To <= INT32_MAX && From <= INT32_MAX;
  }
  static Status asBuildFailure(const Status &Failure, const std::string &Detail);

  const bool IsHip;
  Library Lib;
  const Attributes Numbers;
  /// As the library gives it, and as people write it.
  int Version = 0;
  std::string VersionText;
  bool HasGraphs = true;
  const Function<int *, int, void *> FunctionAttribute{
      Lib, pick("hipFuncGetAttribute", "cuFuncGetAttribute")};

private:
  static constexpr int NotReady = 600, PeerAlreadyEnabled = 704;

  const char *pick(const char *Hip, const char *Cuda) const { return IsHip ? Hip : Cuda; }
  Status failure(const char *Name, int Code) const;
  /// Tries even if the device cannot be selected, since the caller will not try again.
  Status release(const Function<void *> &Destroy, Handle Object);
  Result<bool> poll(const Function<void *> &Query, Handle Subject);
  Result<std::uint64_t> uuidHalf(DeviceId Device, bool IsHigh) const;
  Result<std::uint64_t> queryPci(DeviceId Device, falx_query Question) const;

  const Function<unsigned> Init{Lib, pick("hipInit", "cuInit")};
  const Function<int *> GetVersion{Lib, pick("hipRuntimeGetVersion", "cuDriverGetVersion")};
  const Function<int *> DeviceCount{Lib, pick("hipGetDeviceCount", "cuDeviceGetCount")};
  const Function<char *, int, int> DeviceName{Lib, pick("hipDeviceGetName", "cuDeviceGetName")};
  const Function<char *, int, int> PciAddress{Lib,
                                              pick("hipDeviceGetPCIBusId", "cuDeviceGetPCIBusId")};
  const Function<int *, int, int, int> PeerAttribute{
      Lib, pick("hipDeviceGetP2PAttribute", "cuDeviceGetP2PAttribute")};
  const Function<void *, int> DeviceUuid{Lib, pick("hipDeviceGetUuid", "cuDeviceGetUuid_v2")};
  const Function<int *, int, int> DeviceAttribute{
      Lib, pick("hipDeviceGetAttribute", "cuDeviceGetAttribute")};
  const Function<std::size_t *, int> TotalMemory{Lib,
                                                 pick("hipDeviceTotalMem", "cuDeviceTotalMem_v2")};
  const Function<int *, int, int> CanAccessPeer{
      Lib, pick("hipDeviceCanAccessPeer", "cuDeviceCanAccessPeer")};

  const Function<std::size_t *, std::size_t *> MemoryInfo{Lib,
                                                          pick("hipMemGetInfo", "cuMemGetInfo_v2")};
  const Function<void **, std::size_t> AllocateDevice{Lib, pick("hipMalloc", "cuMemAlloc_v2")};
  const Function<void **, std::size_t, unsigned> AllocateHost{
      Lib, pick("hipHostMalloc", "cuMemHostAlloc")},
      AllocateShared{Lib, pick("hipMallocManaged", "cuMemAllocManaged")};
  const Function<void *> Free{Lib, pick("hipFree", "cuMemFree_v2")},
      FreeHost{Lib, pick("hipHostFree", "cuMemFreeHost")};
  const Function<void *, std::uint8_t, std::size_t, void *> Set8{
      Lib, pick("hipMemsetD8Async", "cuMemsetD8Async")};
  const Function<void *, std::uint16_t, std::size_t, void *> Set16{
      Lib, pick("hipMemsetD16Async", "cuMemsetD16Async")};
  const Function<void *, std::uint32_t, std::size_t, void *> Set32{
      Lib, pick("hipMemsetD32Async", "cuMemsetD32Async")};
  const Function<const void *, std::size_t, int, void *> Prefetch{
      Lib, pick("hipMemPrefetchAsync", "cuMemPrefetchAsync")};
  const Function<const void *, std::size_t, int, int> Advise{Lib,
                                                             pick("hipMemAdvise", "cuMemAdvise")};

  const Function<void *> Unload{Lib, pick("hipModuleUnload", "cuModuleUnload")};
  const Function<void **, void *, const char *> GetFunction{
      Lib, pick("hipModuleGetFunction", "cuModuleGetFunction")};
  const Function<void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                 void *, const void **, void **>
      LaunchKernel{Lib, pick("hipModuleLaunchKernel", "cuLaunchKernel")};
  const Function<int *, void *, int, std::size_t> Occupancy{
      Lib, pick("hipModuleOccupancyMaxActiveBlocksPerMultiprocessor",
                "cuOccupancyMaxActiveBlocksPerMultiprocessor")};
  /// HIP 5.2 lacks this.
  const Function<void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                 void *, const void **>
      LaunchCooperative{Lib, pick("hipModuleLaunchCooperativeKernel", "cuLaunchCooperativeKernel"),
                        /*IsOptional=*/true};

  const Function<int *, int *> PriorityRange{
      Lib, pick("hipDeviceGetStreamPriorityRange", "cuCtxGetStreamPriorityRange")};
  const Function<void **, unsigned, int> StreamCreate{
      Lib, pick("hipStreamCreateWithPriority", "cuStreamCreateWithPriority")};
  const Function<void *> StreamDestroy{Lib, pick("hipStreamDestroy", "cuStreamDestroy_v2")},
      StreamQuery{Lib, pick("hipStreamQuery", "cuStreamQuery")},
      StreamSynchronize{Lib, pick("hipStreamSynchronize", "cuStreamSynchronize")};
  const Function<void *, void *, unsigned> StreamWait{
      Lib, pick("hipStreamWaitEvent", "cuStreamWaitEvent")};

  const Function<void **, unsigned> EventCreate{Lib,
                                                pick("hipEventCreateWithFlags", "cuEventCreate")};
  const Function<void *, void *> EventRecord{Lib, pick("hipEventRecord", "cuEventRecord")};
  const Function<void *> EventDestroy{Lib, pick("hipEventDestroy", "cuEventDestroy_v2")},
      EventQuery{Lib, pick("hipEventQuery", "cuEventQuery")},
      EventSynchronize{Lib, pick("hipEventSynchronize", "cuEventSynchronize")};
  const Function<float *, void *, void *> EventInterval{
      Lib, pick("hipEventElapsedTime", "cuEventElapsedTime")};

  const Function<void *, int> CaptureBegin{
      Lib, pick("hipStreamBeginCapture", "cuStreamBeginCapture_v2")};
  const Function<void *, int *, unsigned long long *, void **, void *const **, std::size_t *>
      CaptureInfo{Lib, pick("hipStreamGetCaptureInfo_v2", "cuStreamGetCaptureInfo_v2")};
  const Function<void *, void *const *, std::size_t, unsigned> CaptureUpdate{
      Lib, pick("hipStreamUpdateCaptureDependencies", "cuStreamUpdateCaptureDependencies")};
  const Function<void *, void **> CaptureEnd{Lib,
                                             pick("hipStreamEndCapture", "cuStreamEndCapture")};
  const Function<void **, void *, unsigned long long> GraphInstantiate{
      Lib, pick("hipGraphInstantiateWithFlags", "cuGraphInstantiateWithFlags")};
  const Function<void *, void *> GraphLaunch{Lib, pick("hipGraphLaunch", "cuGraphLaunch")};
  const Function<void *> GraphDestroy{Lib, pick("hipGraphDestroy", "cuGraphDestroy")},
      GraphExecDestroy{Lib, pick("hipGraphExecDestroy", "cuGraphExecDestroy")};
};

} // namespace falx::gpu
