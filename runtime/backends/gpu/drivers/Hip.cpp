// AMD's HIP runtime, from ROCm 5, 6 or 7.
#include "runtime/backends/Common.h"
#include "runtime/backends/gpu/drivers/TwinDriver.h"

#include <cstdlib>
#include <cstring>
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
                                   .MemoryBusBits = 59};

/// The driver tells the direction of a copy from the addresses.
constexpr int AnyDirection = 4;

class Hip final : public TwinDriver {
public:
  explicit Hip(Library Opened) : TwinDriver(FALX_BACKEND_HIP, std::move(Opened), HipAttributes) {
    Facts.Name = "Falx HIP";
    Facts.Vendor = "Advanced Micro Devices, Inc.";
  }

  Result<void *> makeCurrent(DeviceId Device) override {
    if (Status Selected = select(Device); Selected.failed())
      return Selected;
    return nullptr;
  }

  Result<DeviceId> deviceOfStream(void *Native) override {
    const int Device = StreamDevice.Call(Native);
    if (Device < 0)
      return Status(FALX_ERRC_INVALID, "HIP does not know the stream. Pass a live hipStream_t.");
    return Device;
  }

  bool isPageable(DeviceId, const void *Address) override {
    // The memory type comes first. HIP 5 fails on a foreign address; later ones give type 0.
    alignas(8) int Answer[32] = {};
    return PointerAttributes.Call(Answer, Address) != 0 || (!IsVersion5 && Answer[0] == 0);
  }

  bool enablePeerAccess(DeviceId Device, DeviceId Peer) override {
    return canAccessPeer(Device, Peer) && !select(Device).failed() &&
           isPeerEnabled(EnablePeer.Call(Peer, 0));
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

  Status copyRows(Handle Stream, CopySide To, CopySide From, std::size_t RowBytes,
                  std::size_t Rows) override {
    if (Rows == 1 || !fitsPitch(To, From))
      return Driver::copyRows(Stream, To, From, RowBytes, Rows);
    return callOn(Stream.Device, CopyRows, To.Address, To.RowPitch, From.Address, From.RowPitch,
                  RowBytes, Rows, AnyDirection, Stream.Native);
  }

private:
  /// The program may change the current device too, so nothing remembers it. Asking is cheaper
  /// than setting, which also sets the thread's NUMA policy.
  Status select(DeviceId Device) override {
    int Current = -1;
    if (GetDevice.Call(&Current) == 0 && Current == static_cast<int>(Device))
      return Status::ok();
    return call(SetDevice, Device);
  }

  Status describeTarget(DeviceId Device, DeviceDescription &About) override {
    // hipDeviceProp_t, of which only gcnArchName is no attribute.
    alignas(8) char Properties[4096] = {};
    Status Asked = call(GetProperties, Properties, Device);
    About.Target = {std::string(format::AmdTriple), Properties + (IsVersion5 ? 396 : 1160), {}};
    int Version = 0;
    if (!Asked.failed())
      Asked = call(RuntimeVersion, &Version);
    About.Target.NewestCodeObject = Version < 5'07'00000 ? 4 : Version < 6'03'00000 ? 5 : 6;
    // Where pages cannot migrate, HIP gives pinned host memory.
    About.Facts.aspects |= aspectBits({FALX_ASPECT_USM_SHARED_ALLOCATIONS});
    return Asked;
  }

  std::string versionText(int Version) const override {
    return "HIP " + std::to_string(Version / 10'000'000) + "." +
           std::to_string(Version / 100'000 % 100) + "." + std::to_string(Version % 100'000);
  }

  const char *errorName(int Code) const override { return ErrorName.Call(Code); }

  const bool IsVersion5 = !Lib.has("hipGetDevicePropertiesR0600");
  const Symbol<const char *(int)> ErrorName{Lib, "hipGetErrorName"};
  const Function<void *, int> GetProperties{Lib, IsVersion5 ? "hipGetDeviceProperties"
                                                            : "hipGetDevicePropertiesR0600"};
  const Function<int *> RuntimeVersion{Lib, "hipRuntimeGetVersion"};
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

Result<Library> openLibrary() {
  if (const char *Chosen = ::secure_getenv("FALX_HIP_LIBRARY"); Chosen && *Chosen)
    return Library::open({{std::string(Chosen)}},
                         std::string("FALX_HIP_LIBRARY=") + Chosen +
                             " names no file. Set it to the path of libamdhip64.so, or unset it.");
  const char *Root = ::secure_getenv("ROCM_PATH");
  std::vector<std::string> Names;
  for (const std::string &Folder :
       {std::string(), std::string(Root ? Root : "/opt/rocm") + "/lib/"})
    for (const char *Version : {"7", "6", "5"})
      Names.push_back(Folder + "libamdhip64.so." + Version);
  return Library::open(Names, "libamdhip64.so is not installed. For an AMD GPU, install the HIP "
                              "runtime of ROCm 5, 6 or 7, or set FALX_HIP_LIBRARY to its path.");
}

} // namespace

OpenedDriver openHip() {
  Result<Library> Opened = openLibrary();
  if (Opened.failed())
    return Opened.status();
  return TwinDriver::start(std::make_unique<Hip>(std::move(*Opened)),
                           "An AMD GPU needs ROCm 5.2 or later, the amdgpu kernel driver, and "
                           "access to /dev/kfd (the group 'render').");
}

} // namespace falx::gpu
