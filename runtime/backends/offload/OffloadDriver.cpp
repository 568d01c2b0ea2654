#include "runtime/backends/offload/OffloadDriver.h"

#include "runtime/backends/Common.h"
#include "runtime/backends/offload/Devices.h"
#include "runtime/backends/offload/OffloadStream.h"

#include <cstdlib>
#include <cstring>
#include <mutex>

namespace falx::offload {
namespace {

using gpu::Handle;

/// From a mebibyte on, the AMD plugin waits for a copy, and takes the queue's stream away.
constexpr std::size_t AmdCopyBytes = (1 << 20) - 4096;

class OffloadDriver final : public gpu::GpuDriver {
public:
  OffloadDriver(std::unique_ptr<const Functions> Opened, Devices Found)
      : Offload(std::move(Opened)), All(std::move(Found)) {
    Facts.Platform = {FALX_BACKEND_OFFLOAD, "Falx Offload", "The LLVM Project", "liboffload 22"};
    Facts.HostCopiesBlock = !All.AreAmd;
    // The library says that a queue can wait for another GPU's event, but it crashes on one.
    Facts.OrdersAcrossDevices = false;
    Facts.DeviceCount = All.Gpus.size();
    // For anything else the AMD plugin either aborts, or reads the pattern after the call.
    Facts.FillUnit = All.AreAmd ? 4 : 1;
  }

  Result<gpu::DeviceDescription> describe(DeviceId Device) override {
    return offload::describe(*Offload, All, Device);
  }

  Result<std::uint64_t> query(DeviceId Device, falx_query Question) override {
    if (Question != FALX_QUERY_MEMORY_CLOCK_MHZ)
      return unanswerable();
    const Result<std::uint32_t> Rate =
        ask<std::uint32_t>(Offload->GetDeviceInfo, All.Gpus[Device], DeviceInfo::MemoryClockMHz);
    if (Rate.failed() || *Rate == 0)
      return unanswerable();
    return *Rate;
  }

  Result<void *> allocate(DeviceId Device, falx_usm_kind Kind, std::size_t Bytes) override {
    const Memory Type = Kind == FALX_USM_DEVICE   ? Memory::Device
                        : Kind == FALX_USM_SHARED ? Memory::Managed
                                                  : Memory::Host;
    void *Made = nullptr;
    if (const Status Got = call(Offload->Allocate, All.Gpus[Device], Type, Bytes, &Made);
        Got.failed())
      return Status(FALX_ERRC_MEMORY_ALLOCATION,
                    Got.message() + " Free some memory, or ask for less.");
    return Made;
  }
  Status deallocate(DeviceId, falx_usm_kind, void *Address) override {
    return call(Offload->Free, Address);
  }
  bool isPageable(DeviceId, const void *) override { return true; }
  bool enablePeerAccess(DeviceId, DeviceId) override { return false; }

  Result<Handle> loadModule(DeviceId Device, const std::string &Code) override {
    Handle Module{Device};
    const std::lock_guard Guard(ProgramsLock);
    const Status Loaded =
        call(Offload->CreateProgram, All.Gpus[Device], Code.data(), Code.size(), &Module.Native);
    if (Loaded.failed())
      return Status(FALX_ERRC_BUILD, Loaded.message() + " Check that the driver supports the GPU.");
    return Module;
  }
  /// The library can unload only ELF, so PTX stays until the process ends.
  Status unloadModule(Handle Module) override {
    const std::lock_guard Guard(ProgramsLock);
    return All.AreAmd ? call(Offload->DestroyProgram, Module.Native) : Status::ok();
  }

  /// The library does not tell how many threads a kernel's registers allow.
  Result<gpu::FoundFunction> findFunction(Handle Module, const char *Name) override {
    Handle Kernel{Module.Device};
    const Status Found =
        call(Offload->GetSymbol, Module.Native, Name, SymbolKind::Kernel, &Kernel.Native);
    if (Found.failed())
      return Status(FALX_ERRC_BUILD, Found.message() + " Compile the file again.");
    return gpu::FoundFunction{Kernel, format::MaxGroupSize};
  }

  Result<Handle> createStream(DeviceId Device, Priority) override {
    void *Made = nullptr;
    if (Status Created = call(Offload->CreateQueue, All.Gpus[Device], &Made); Created.failed())
      return Created;
    return Handle{Device,
                  new SharedStream(std::make_shared<OffloadStream>(*Offload, Made, All.AreAmd))};
  }
  Status destroyStream(Handle Stream) override {
    delete &stream(Stream);
    return Status::ok();
  }

  Status launch(Handle Stream, const gpu::KernelCall &Call) override {
    std::byte Parameters[sizeof Call.Shape + format::MaxDirectArgumentBytes];
    std::memcpy(Parameters, &Call.Shape, sizeof Call.Shape);
    std::ranges::copy(Call.Argument, Parameters + sizeof Call.Shape);
    const auto &Threads = Call.Shape.GroupSize;
    const LaunchSizes Sizes{3,
                            {Call.Blocks[0], Call.Blocks[1], Call.Blocks[2]},
                            {Threads[0], Threads[1], Threads[2]},
                            Call.Shape.LocalBytes};
    return call(Offload->Launch, stream(Stream)->Native, All.Gpus[Stream.Device], Call.Function,
                Parameters, sizeof Call.Shape + Call.Argument.size(), &Sizes);
  }

  Status copy(Handle Stream, const CopySide &To, const CopySide &From, std::size_t Bytes) override {
    if (To.Kind == FALX_USM_UNKNOWN && From.Kind == FALX_USM_UNKNOWN) {
      Status Reached = synchronize(Stream);
      if (!Reached.failed())
        std::memcpy(To.Address, From.Address, Bytes);
      return Reached;
    }
    // The library refuses a copy between two host sides, and runs one between devices on the
    // source's. The stream's own device reaches pinned memory and its peers'.
    void *const Own = All.Gpus[Stream.Device];
    void *const Target = isHostSide(To, From) ? All.Host : Own;
    void *const Source = Target == Own && isHostSide(From, To) ? All.Host : Own;
    const std::size_t Step = All.AreAmd ? AmdCopyBytes : Bytes;
    Status Outcome;
    for (std::size_t Done = 0; Done < Bytes && !Outcome.failed(); Done += Step)
      Outcome = call(Offload->Copy, stream(Stream)->Native, gpu::advanced(To, Done).Address, Target,
                     gpu::advanced(From, Done).Address, Source, std::min(Step, Bytes - Done));
    return Outcome;
  }

  Status fill(Handle Stream, const Fill &Work) override {
    return call(Offload->Fill, stream(Stream)->Native, Work.To.Address, Work.Pattern.size(),
                Work.Pattern.data(), Work.Bytes);
  }
  void hint(Handle, const Hint &) override {}
  Result<bool> isIdle(Handle Stream) override { return stream(Stream)->isIdle(); }
  Status synchronize(Handle Stream) override { return stream(Stream)->synchronize(); }

  /// The library records an event only once, so the handle is a place for the latest.
  Status record(Handle Stream, Handle &Place, bool Timed) override {
    if (!Place.Native)
      Place = {Stream.Device, new EventPlace};
    return event(Place).emplace(stream(Stream)).record(Timed);
  }
  Status orderAfter(Handle Stream, Handle Earlier) override {
    return event(Earlier)->holdBack(*stream(Stream));
  }
  Result<bool> hasFired(Handle Place) override { return event(Place)->hasFired(); }
  Status wait(Handle Place) override { return event(Place)->wait(); }
  void destroyEvent(Handle Place) override { delete static_cast<EventPlace *>(Place.Native); }
  Result<float> millisecondsBetween(Handle From, Handle To) override {
    return static_cast<float>(static_cast<double>(event(To)->time() - event(From)->time()) / 1e6);
  }

private:
  using SharedStream = std::shared_ptr<OffloadStream>;
  using EventPlace = std::optional<OffloadEvent>;

  static SharedStream &stream(Handle Stream) { return *static_cast<SharedStream *>(Stream.Native); }
  static EventPlace &event(Handle Place) { return *static_cast<EventPlace *>(Place.Native); }
  static bool isHostSide(const CopySide &Side, const CopySide &Other) {
    return Side.Kind == FALX_USM_UNKNOWN ||
           (Side.Kind == FALX_USM_HOST && Other.Kind != FALX_USM_UNKNOWN);
  }

  const std::unique_ptr<const Functions> Offload;
  const Devices All;
  /// The library keeps a list of each device's programs, and no lock of its own guards it.
  std::mutex ProgramsLock;
};

gpu::OpenedDriver start(gpu::Library Opened) {
  auto Offload = std::make_unique<const Functions>(std::move(Opened));
  if (Status Complete = Offload->Lib.checkComplete(); Complete.failed())
    return Complete;
  Result<Devices> Found = findDevices(*Offload);
  // liboffload closes the vendors' libraries at exit, while their threads still run.
  for (const char *Name : {"libhsa-runtime64.so", "libcuda.so"})
    gpu::Library::keepMapped(Name);
  if (Found.failed())
    return Found.status();
  return std::unique_ptr<gpu::GpuDriver>(
      std::make_unique<OffloadDriver>(std::move(Offload), std::move(*Found)));
}

} // namespace

gpu::OpenedDriver openDriver() {
  if (const char *Chosen = ::secure_getenv("FALX_OFFLOAD_LIBRARY"); Chosen && *Chosen)
    return gpu::Library::startFirst({{std::string(Chosen)}},
                                    std::string("FALX_OFFLOAD_LIBRARY=") + Chosen +
                                        " names no file. Set it to the path of LLVM 22's "
                                        "libLLVMOffload.so, or unset it.",
                                    start);
  return gpu::Library::startFirst(
      {{std::string("libLLVMOffload.so.22.1")}},
      "libLLVMOffload.so.22.1 is not installed. Install liboffload-22, or set "
      "FALX_OFFLOAD_LIBRARY to its path.",
      start);
}

} // namespace falx::offload
