// AMD's HIP runtime, from ROCm 5, 6 or 7.
#include "runtime/backends/Common.h"
#include "runtime/backends/Polling.h"
#include "runtime/backends/gpu/drivers/CudaLikeDriver.h"

#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

namespace falx::gpu {
namespace {

constexpr Attributes HipAttributes{.MaxThreads = 56,
                                   .MaxBlockX = 26,
                                   .LocalBytes = 74,
                                   .WaveSize = 87,
                                   .ComputeUnits = 63,
                                   .ClockKHz = 5,
                                   .CacheBytes = 19,
                                   .ErrorCorrection = 0,
                                   .Integrated = 16,
                                   .HostAtomics = 15,
                                   .ConcurrentManaged = 9,
                                   .PageableAccess = 65,
                                   .MemoryClockKHz = 60,
                                   .MemoryBusBits = 59,
                                   .CooperativeLaunch = 10,
                                   .PeerAtomics = 2};

/// Whether the system has HMM, without which pages do not migrate.
constexpr int ManagedAttribute = 24;

/// The number that hipRuntimeGetVersion gives for the start of a release.
constexpr int hipRelease(int Major, int Minor) { return Major * 10'000'000 + Minor * 100'000; }

/// The driver tells the direction of a copy from the addresses.
constexpr int AnyDirection = 4;

class Hip final : public CudaLikeDriver {
public:
  explicit Hip(Library Opened)
      : CudaLikeDriver(FALX_BACKEND_HIP, std::move(Opened), HipAttributes) {
    Facts.Platform.name = "Falx HIP";
    Facts.Platform.vendor = "Advanced Micro Devices, Inc.";
  }

  Result<void *> makeCurrent(DeviceId Device) override {
    if (Status Selected = select(Device); Selected.failed())
      return Selected;
    return nullptr;
  }

  Result<DeviceId> deviceOfStream(void *Native) override {
    const int Device = StreamDevice.Call(Native);
    if (Device >= 0)
      return Device;
    forgetFailure();
    return Status(FALX_ERRC_INVALID, "HIP does not know the stream. Pass a live hipStream_t.");
  }

  bool isPageable(DeviceId, const void *Address) override {
    // The memory type comes first. HIP 5 fails on a foreign address; later ones give type 0.
    alignas(8) int Answer[32] = {};
    return attempt(PointerAttributes, Answer, Address) != 0 || (!IsVersion5 && Answer[0] == 0);
  }

  bool enablePeerAccess(DeviceId Device, DeviceId Peer) override {
    return canAccessPeer(Device, Peer) && !select(Device).failed() &&
           isPeerEnabled(attempt(EnablePeer, Peer, 0));
  }

  Result<Handle> loadModule(DeviceId Device, const std::string &Code) override {
    Handle Module{Device};
    if (Status Loaded = callOn(Device, Load, &Module.Native, Code.data()); Loaded.failed())
      return asBuildFailure(Loaded, "Check that this ROCm supports the GPU; AMD_LOG_LEVEL=1 prints "
                                    "the driver's reason.");
    return Module;
  }

  Status copy(Handle Stream, const CopySide &To, const CopySide &From, std::size_t Bytes) override {
    return callOn(Stream.Device, CopyBytes, To.Address, From.Address, Bytes, AnyDirection,
                  Stream.Native);
  }

  /// HIP moves rows to or from the host one at a time, unless both pitches are multiples of 4. The
  /// pitch between every second or every fourth row always is, so such rows go together.
  Status copyRows(Handle Stream, CopySide To, CopySide From, std::size_t RowBytes,
                  std::size_t Rows) override {
    const bool IsWithinDevices = To.Kind == FALX_USM_DEVICE && From.Kind == FALX_USM_DEVICE;
    const std::size_t Every =
        IsWithinDevices ? 1 : 4 / std::gcd(4, (To.RowPitch | From.RowPitch) % 4);
    if (Rows <= Every || !fitsPitch(Every * To.RowPitch, Every * From.RowPitch))
      return GpuDriver::copyRows(Stream, To, From, RowBytes, Rows);
    Status Outcome;
    for (std::size_t First = 0; First < Every && !Outcome.failed(); ++First)
      Outcome = callOn(Stream.Device, CopyRows, advanced(To, First * To.RowPitch).Address,
                       Every * To.RowPitch, advanced(From, First * From.RowPitch).Address,
                       Every * From.RowPitch, RowBytes, divideUp(Rows - First, Every), AnyDirection,
                       Stream.Native);
    return Outcome;
  }

  /// hipEventSynchronize would hold the event's lock throughout, and so block other threads'
  /// queries of it, and the submits that depend on it.
  Status wait(Handle Event) override {
    return pollUntilDone([&] { return hasFired(Event); });
  }

private:
  /// The program may change the current device too, so nothing remembers it. Asking is cheaper
  /// than setting, which also sets the thread's NUMA policy.
  Status select(DeviceId Device) override {
    int Current = -1;
    if (attempt(GetDevice, &Current) == 0 && Current == static_cast<int>(Device))
      return Status::ok();
    return call(SetDevice, Device);
  }

  Status describeTarget(DeviceId Device, DeviceDescription &About) override {
    // hipDeviceProp_t, of which only gcnArchName is no attribute.
    alignas(8) char Properties[4096] = {};
    Status Asked = call(GetProperties, Properties, Device);
    About.Target = {std::string(format::AmdTriple), Properties + (IsVersion5 ? 396 : 1160), {}};
    // ROCm 5.2 rejects version 5, and HIP's support for it was not finished until 5.7.
    About.Target.NewestCodeObject = Version < hipRelease(5, 7)   ? 4
                                    : Version < hipRelease(6, 3) ? 5
                                                                 : 6;
    // Where pages cannot migrate, HIP gives pinned host memory.
    About.Facts.aspects |= aspectBits({FALX_ASPECT_USM_SHARED_ALLOCATIONS});
    return Asked;
  }

  void adaptToVersion() override {
    VersionText = "HIP " + std::to_string(Version / 10'000'000) + "." +
                  std::to_string(Version / 100'000 % 100) + "." + std::to_string(Version % 100'000);
    // HIP 5 had graphs only as a beta.
    HasGraphs = Version >= hipRelease(6, 0);
    Facts.HostCopiesBlock = Facts.SharedCopiesBlock = Version >= hipRelease(6, 4);
    if (Version < hipRelease(7, 2)) {
      const Result<int> Migrates = attribute(0, ManagedAttribute);
      Facts.PrefetchBlocks = !Migrates.failed() && *Migrates;
    }
  }

  /// From HIP 7 a failure stays in hipGetLastError until it is read. Libraries such as rocPRIM read
  /// it after their own launches, and would fail with it.
  void forgetFailure() const override { TakeLastError.Call(); }

  const char *errorName(int Code) const override { return ErrorName.Call(Code); }

  const bool IsVersion5 = !Lib.has("hipGetDevicePropertiesR0600");
  const Symbol<const char *(int)> ErrorName{Lib, "hipGetErrorName"};
  const Function<void *, int> GetProperties{Lib, IsVersion5 ? "hipGetDeviceProperties"
                                                            : "hipGetDevicePropertiesR0600"};
  const Function<> TakeLastError{Lib, "hipGetLastError"};
  const Function<int *> GetDevice{Lib, "hipGetDevice"};
  const Symbol<int(void *)> StreamDevice{Lib, "hipGetStreamDeviceId"};
  const Function<int> SetDevice{Lib, "hipSetDevice"};
  const Function<int, unsigned> EnablePeer{Lib, "hipDeviceEnablePeerAccess"};
  const Function<void *, const void *> PointerAttributes{Lib, "hipPointerGetAttributes"};
  const Function<void **, const void *> Load{Lib, "hipModuleLoadData"};
  const Function<void *, const void *, std::size_t, int, void *> CopyBytes{Lib, "hipMemcpyAsync"};
  const Function<void *, std::size_t, const void *, std::size_t, std::size_t, std::size_t, int,
                 void *>
      CopyRows{Lib, "hipMemcpy2DAsync"};
};

OpenedDriver start(Library Opened) {
  return CudaLikeDriver::start(std::make_unique<Hip>(std::move(Opened)),
                               "An AMD GPU needs a release of ROCm that supports it, the amdgpu "
                               "kernel driver, and access to /dev/kfd (the group 'render').");
}

/// The newest come first, since an old HIP does not know a new GPU. It would also leave its old HSA
/// runtime in the process, on which a newer HIP may not load.
std::vector<std::string> installedNames() {
  std::vector<std::string> Folders = {"", "/opt/rocm/lib/"};
  if (const char *Root = ::secure_getenv("ROCM_PATH"); Root && *Root)
    Folders = {std::string(Root) + "/lib/", ""};
  std::vector<std::string> Names;
  for (const char *Major : {"7", "6", "5"})
    for (const std::string &Folder : Folders)
      Names.push_back(Folder + "libamdhip64.so." + Major);
  return Names;
}

} // namespace

OpenedDriver openHip() {
  if (const char *Chosen = ::secure_getenv("FALX_HIP_LIBRARY"); Chosen && *Chosen)
    return Library::startFirst(
        {{std::string(Chosen)}},
        std::string("FALX_HIP_LIBRARY=") + Chosen +
            " names no file. Set it to the path of libamdhip64.so, or unset it.",
        start);
  return Library::startFirst(installedNames(),
                             "libamdhip64.so is not installed. For an AMD GPU, install the HIP "
                             "runtime of ROCm 5, 6 or 7, or set FALX_HIP_LIBRARY to its path.",
                             start);
}

} // namespace falx::gpu
