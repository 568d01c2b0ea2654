// NVIDIA's driver API. A device's handle is its index, and Falx uses its primary context, as the
// CUDA runtime and its libraries do.
#include "runtime/backends/Common.h"
#include "runtime/backends/gpu/drivers/CudaLikeDriver.h"

#include <atomic>
#include <mutex>
#include <vector>

namespace falx::gpu {
namespace {

constexpr Attributes CudaAttributes{.MaxThreads = 1,
                                    .MaxBlockX = 2,
                                    .LocalBytes = 97,
                                    .WaveSize = 10,
                                    .ComputeUnits = 16,
                                    .ClockKHz = 13,
                                    .CacheBytes = 38,
                                    .ErrorCorrection = 32,
                                    .Integrated = 18,
                                    .HostAtomics = 86,
                                    .ConcurrentManaged = 89,
                                    .PageableAccess = 88,
                                    .MemoryClockKHz = 36,
                                    .MemoryBusBits = 37,
                                    .CooperativeLaunch = 95,
                                    .PeerAtomics = 3};
constexpr int MajorAttribute = 75, MinorAttribute = 76, ManagedAttribute = 83;
constexpr int StaticLocalOfFunction = 1, MaxDynamicLocalOfFunction = 8;
constexpr int MemoryTypeOfPointer = 2, PointerIsManaged = 8;
constexpr int ErrorLogOption = 5, ErrorLogSizeOption = 6, PtxInput = 1;

/// CUDA_MEMCPY2D.
struct RowCopy {
  struct Side {
    explicit Side(const CopySide &Given) : Address(Given.Address), Pitch(Given.RowPitch) {}

    std::size_t Column = 0, Row = 0;
    /// Unified: the driver tells the kind of memory from the address.
    int MemoryType = 4;
    void *Host = nullptr, *Address, *Array = nullptr;
    std::size_t Pitch;
  };
  Side From, To;
  std::size_t RowBytes, Rows;
};

/// CUlaunchAttribute, set to allow a programmatic dependent launch.
struct EarlyStart {
  int Id = 6;
  alignas(8) int Value[16] = {1};
};

/// CUlaunchConfig.
struct LaunchSettings {
  std::array<unsigned, 3> Blocks, Threads;
  unsigned LocalBytes;
  void *Stream;
  const EarlyStart *Attributes;
  unsigned AttributeCount;
};

class Cuda final : public CudaLikeDriver {
public:
  explicit Cuda(Library Opened)
      : CudaLikeDriver(FALX_BACKEND_CUDA, std::move(Opened), CudaAttributes) {
    Facts.Platform.name = "Falx CUDA";
    Facts.Platform.vendor = "NVIDIA Corporation";
    Facts.HostCopiesBlock = true;
    Facts.FaultsBeyondLocalMemory = true;
  }

  ~Cuda() override {
    for (DeviceId Device = 0; Device < Contexts.size(); ++Device)
      if (Contexts[Device])
        attempt(ReleaseContext, Device);
  }

  Result<void *> makeCurrent(DeviceId Device) override {
    if (Status Selected = select(Device); Selected.failed())
      return Selected;
    return Contexts[Device].load();
  }

  Result<DeviceId> deviceOfStream(void *Native) override {
    void *Context = nullptr;
    int Device = 0;
    Status Outcome = call(StreamContext, Native, &Context);
    if (!Outcome.failed())
      Outcome = call(PushContext, Context);
    if (Outcome.failed())
      return Outcome;
    Outcome = call(ContextDevice, &Device);
    attempt(PopContext, &Context);
    if (!Outcome.failed())
      Outcome = retain(Device);
    if (!Outcome.failed() && Contexts[Device] != Context)
      return Status(FALX_ERRC_INVALID, "cannot use a CUDA stream of the program's own context. "
                                       "Create it in the device's primary context.");
    return Outcome.failed() ? Outcome : Result<DeviceId>(Device);
  }

  bool isPageable(DeviceId Device, const void *Address) override {
    return pointerAttribute(Device, Address, MemoryTypeOfPointer) == 0;
  }

  /// The driver refuses a hint for memory that cannot move, and its tools report that as an error.
  void hint(Handle Stream, const Hint &Work) override {
    if (Work.Bytes != 0 && pointerAttribute(Stream.Device, Work.Address, PointerIsManaged) == 1)
      CudaLikeDriver::hint(Stream, Work);
  }

  bool enablePeerAccess(DeviceId Device, DeviceId Peer) override {
    return canAccessPeer(Device, Peer) && !retain(Peer).failed() && !select(Device).failed() &&
           isPeerEnabled(attempt(EnablePeer, Contexts[Peer], 0));
  }

  /// Unlike the loader, the linker compiles PTX with no lock on the context.
  Result<std::string> assemble(DeviceId Device, std::string_view Code) override {
    void *Linker = nullptr, *Made = nullptr;
    std::size_t Bytes = 0;
    if (Status Begun = callOn(Device, LinkCreate, 0, nullptr, nullptr, &Linker); Begun.failed())
      return Begun;
    Status Outcome =
        call(LinkAdd, Linker, PtxInput, Code.data(), Code.size(), nullptr, 0, nullptr, nullptr);
    if (!Outcome.failed())
      Outcome = call(LinkComplete, Linker, &Made, &Bytes);
    std::string Machine = Outcome.failed() ? "" : std::string(static_cast<char *>(Made), Bytes);
    attempt(LinkDestroy, Linker);
    return Outcome.failed() ? Outcome : Result<std::string>(std::move(Machine));
  }

  Result<Handle> loadModule(DeviceId Device, const std::string &Code) override {
    char Log[4096] = {};
    int Options[] = {ErrorLogOption, ErrorLogSizeOption};
    void *Values[] = {Log, reinterpret_cast<void *>(sizeof Log - 1)};
    Handle Module{Device};
    if (Status Loaded = callOn(Device, Load, &Module.Native, Code.c_str(), 2, Options, Values);
        Loaded.failed())
      return asBuildFailure(Loaded, *Log ? Log : "A newer NVIDIA driver may accept the code.");
    return Module;
  }

  /// A kernel gets more than 48 KiB of local memory only if it asks.
  Result<FoundFunction> findFunction(Handle Module, const char *Name) override {
    const Result<FoundFunction> Found = CudaLikeDriver::findFunction(Module, Name);
    if (Found.failed())
      return Found;
    void *const Kernel = Found->Function.Native;
    const Result<int> Total = attribute(Module.Device, Numbers.LocalBytes);
    int Static = 0;
    Status Outcome = Total.failed()
                         ? Total.status()
                         : call(FunctionAttribute, &Static, StaticLocalOfFunction, Kernel);
    if (!Outcome.failed())
      Outcome = call(SetFunctionAttribute, Kernel, MaxDynamicLocalOfFunction, *Total - Static);
    return Outcome.failed() ? Outcome : Found;
  }

  Status launch(Handle Stream, const KernelCall &Call) override {
    if (!Call.MayStartEarly)
      return CudaLikeDriver::launch(Stream, Call);
    static constexpr EarlyStart Early;
    const LaunchSettings Settings{Call.Blocks,
                                  std::to_array(Call.Shape.GroupSize),
                                  Call.Shape.LocalBytes,
                                  Stream.Native,
                                  &Early,
                                  1};
    const void *Parameters[] = {&Call.Shape, Call.Argument.data()};
    return callOn(Stream.Device, LaunchWith, &Settings, Call.Function, Parameters, nullptr);
  }

  Status copy(Handle Stream, const CopySide &To, const CopySide &From, std::size_t Bytes) override {
    return callOn(Stream.Device, CopyBytes, To.Address, From.Address, Bytes, Stream.Native);
  }

  Status copyRows(Handle Stream, CopySide To, CopySide From, std::size_t RowBytes,
                  std::size_t Rows) override {
    if (Status Selected = select(Stream.Device); Selected.failed())
      return Selected;
    // Within a device, the driver may refuse a pitch that cuMemAllocPitch did not choose.
    const RowCopy Wanted{RowCopy::Side(From), RowCopy::Side(To), RowBytes, Rows};
    if (Rows != 1 && fitsPitch(To.RowPitch, From.RowPitch) &&
        attempt(CopyRows, &Wanted, Stream.Native) == 0)
      return Status::ok();
    return GpuDriver::copyRows(Stream, To, From, RowBytes, Rows);
  }

private:
  std::optional<unsigned> pointerAttribute(DeviceId Device, const void *Address, int Asked) {
    unsigned Value = 0;
    void *Answer = &Value;
    // Unlike the call for one attribute, this succeeds on a foreign address.
    if (callOn(Device, PointerAttributes, 1, &Asked, &Answer, Address).failed())
      return std::nullopt;
    return Value;
  }

  Status retain(DeviceId Device) {
    if (Contexts[Device].load(std::memory_order_acquire))
      return Status::ok();
    const std::lock_guard Guard(Lock);
    void *Context = Contexts[Device];
    Status Retained = Context ? Status::ok() : call(RetainContext, &Context, Device);
    if (!Retained.failed())
      Contexts[Device] = Context;
    return Retained;
  }

  Status select(DeviceId Device) override {
    if (Status Retained = retain(Device); Retained.failed())
      return Retained;
    void *const Wanted = Contexts[Device].load(std::memory_order_relaxed);
    void *Current = nullptr;
    if (attempt(GetContext, &Current) == 0 && Current == Wanted)
      return Status::ok();
    return call(SetContext, Wanted);
  }

  Status describeTarget(DeviceId Device, DeviceDescription &About) override {
    if (Contexts.empty())
      Contexts = std::vector<std::atomic<void *>>(Facts.DeviceCount);
    const Result<int> Major = attribute(Device, MajorAttribute),
                      Minor = attribute(Device, MinorAttribute);
    if (Major.failed() || Minor.failed())
      return Major.failed() ? Major.status() : Minor.status();
    About.Target = {
        std::string(format::NvidiaTriple), "sm_" + std::to_string(*Major * 10 + *Minor), {}};
    if (const Result<int> Managed = attribute(Device, ManagedAttribute);
        !Managed.failed() && *Managed)
      About.Facts.aspects |= aspectBits({FALX_ASPECT_USM_SHARED_ALLOCATIONS});
    return Status::ok();
  }

  void adaptToVersion() override {
    VersionText =
        "CUDA " + std::to_string(Version / 1000) + "." + std::to_string(Version % 1000 / 10);
  }

  const char *errorName(int Code) const override {
    const char *Name = nullptr;
    attempt(ErrorName, Code, &Name);
    return Name;
  }

  const Function<int, const char **> ErrorName{Lib, "cuGetErrorName"};
  const Function<void **, int> RetainContext{Lib, "cuDevicePrimaryCtxRetain"};
  const Function<int> ReleaseContext{Lib, "cuDevicePrimaryCtxRelease_v2"};
  const Function<void **> GetContext{Lib, "cuCtxGetCurrent"};
  const Function<void *> SetContext{Lib, "cuCtxSetCurrent"};
  const Function<void *> PushContext{Lib, "cuCtxPushCurrent_v2"};
  const Function<void **> PopContext{Lib, "cuCtxPopCurrent_v2"};
  const Function<int *> ContextDevice{Lib, "cuCtxGetDevice"};
  const Function<void *, void **> StreamContext{Lib, "cuStreamGetCtx"};
  const Function<void *, unsigned> EnablePeer{Lib, "cuCtxEnablePeerAccess"};
  const Function<unsigned, int *, void **, const void *> PointerAttributes{
      Lib, "cuPointerGetAttributes"};
  const Function<void **, const void *, unsigned, int *, void **> Load{Lib, "cuModuleLoadDataEx"};
  const Function<unsigned, int *, void **, void **> LinkCreate{Lib, "cuLinkCreate_v2"};
  const Function<void *, int, const void *, std::size_t, const char *, unsigned, int *, void **>
      LinkAdd{Lib, "cuLinkAddData_v2"};
  const Function<void *, void **, std::size_t *> LinkComplete{Lib, "cuLinkComplete"};
  const Function<void *> LinkDestroy{Lib, "cuLinkDestroy"};
  const Function<const LaunchSettings *, void *, const void **, void **> LaunchWith{
      Lib, "cuLaunchKernelEx"};
  const Function<void *, int, int> SetFunctionAttribute{Lib, "cuFuncSetAttribute"};
  const Function<void *, const void *, std::size_t, void *> CopyBytes{Lib, "cuMemcpyAsync"};
  const Function<const RowCopy *, void *> CopyRows{Lib, "cuMemcpy2DAsync_v2"};

  std::mutex Lock;
  /// Null until the device is used.
  std::vector<std::atomic<void *>> Contexts;
};

/// Falx's PTX has version 7.8, which came with CUDA 11.8.
OpenedDriver start(Library Opened) {
  return CudaLikeDriver::start(std::make_unique<Cuda>(std::move(Opened)),
                               "An NVIDIA GPU needs a driver for CUDA 11.8 or later; check that "
                               "nvidia-smi lists it.");
}

} // namespace

OpenedDriver openCuda() {
  return Library::startFirst(
      {{std::string("libcuda.so.1")}},
      "libcuda.so.1 is not installed. For an NVIDIA GPU, install NVIDIA's driver.", start);
}

} // namespace falx::gpu
