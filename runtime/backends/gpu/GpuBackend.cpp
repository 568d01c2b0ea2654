#include "runtime/backends/gpu/GpuBackend.h"

#include "runtime/backends/gpu/Fills.h"
#include "runtime/backends/gpu/Launcher.h"
#include "runtime/backends/gpu/OptionalParts.h"

#include <atomic>
#include <cassert>
#include <map>

namespace falx::gpu {
namespace {

/// Drivers put allocations end to end. A gap after one tells a pointer to its end from a pointer to
/// the next, so that kernels can be specialised for separate allocations. The gap may cost a page
/// of 2 MiB, so only so many get one.
constexpr std::size_t GapBytes = 256, MostWithGaps = 128;

struct GpuModule {
  /// HIP goes on reading it.
  const std::string Code;
  Handle Native;
};

class GpuBackend final : public Backend, private GpuSet {
public:
  using GpuSet::GpuSet;

  const BackendFacts &facts() const override { return Driver->facts(); }
  const falx_device_facts &deviceFacts(DeviceId Id) const override { return Gpus[Id]->About.Facts; }
  const CodeTarget &codeTarget(DeviceId Id) const override { return Gpus[Id]->About.Target; }
  Result<std::uint64_t> query(DeviceId Id, falx_query Question) override {
    return IsInForkedChild ? refusalAfterFork() : Driver->query(Id, Question);
  }

  Result<void *> allocate(DeviceId Id, falx_usm_kind Kind, std::size_t Bytes) override {
    assert(Kind != FALX_USM_UNKNOWN);
    if (IsInForkedChild)
      return refusalAfterFork();
    const Result<void *> Made =
        Driver->allocate(Id, Kind, Bytes + (LiveAllocations < MostWithGaps ? GapBytes : 0));
    LiveAllocations += !Made.failed();
    return Made;
  }
  Status deallocate(DeviceId Id, falx_usm_kind Kind, void *Memory, std::size_t) override {
    --LiveAllocations;
    return IsInForkedChild ? Status::ok() : Driver->deallocate(Id, Kind, Memory);
  }

  PeerSupport peerSupport(DeviceId Id, DeviceId Peer) override {
    return IsInForkedChild ? PeerSupport::None : Driver->peerSupport(Id, Peer);
  }
  bool enablePeerAccess(DeviceId Id, DeviceId Peer) override {
    if (IsInForkedChild)
      return false;
    const std::lock_guard Guard(PeerLock);
    const auto [Known, IsNew] = Peers.try_emplace({Id, Peer});
    if (IsNew)
      Known->second = Id == Peer || Driver->enablePeerAccess(Id, Peer);
    return Known->second;
  }

  Result<std::string> assemble(DeviceId Id, std::string_view Code) override {
    return IsInForkedChild ? refusalAfterFork() : Driver->assemble(Id, Code);
  }

  Result<ModuleId> loadModule(DeviceId Id, std::string_view Code) override {
    if (IsInForkedChild)
      return refusalAfterFork();
    auto Made = std::make_unique<GpuModule>(GpuModule{std::string(Code), {}});
    const Result<Handle> Loaded = Driver->loadModule(Id, Made->Code);
    if (Loaded.failed())
      return Loaded.status();
    Made->Native = *Loaded;
    return toId<ModuleId>(*Made.release());
  }

  Status unloadModule(ModuleId Id) override {
    const std::unique_ptr<GpuModule> Loaded(&fromId<GpuModule>(Id));
    return IsInForkedChild ? Status::ok() : Driver->unloadModule(Loaded->Native);
  }

  Result<LoadedKernel> findKernel(ModuleId Id, const char *Name,
                                  const format::KernelFacts &Compiled) override {
    if (IsInForkedChild)
      return refusalAfterFork();
    const Result<FoundFunction> Found = Driver->findFunction(fromId<GpuModule>(Id).Native, Name);
    if (Found.failed())
      return Found.status();
    return LoadedKernel{KernelId{reinterpret_cast<std::uintptr_t>(Found->Function.Native)},
                        Compiled, std::min(Found->MaxGroupSize, format::MaxGroupSize)};
  }

  Result<std::uint64_t> residentGroups(DeviceId Id, const LoadedKernel &Kernel,
                                       std::uint32_t GroupItems,
                                       std::uint32_t LocalBytes) override {
    if (IsInForkedChild)
      return refusalAfterFork();
    const Result<int> Each = Driver->cooperativeBlocks({Id, reinterpret_cast<void *>(Kernel.Id)},
                                                       GroupItems, LocalBytes);
    if (Each.failed())
      return Each.status();
    return std::max(std::uint64_t{deviceFacts(Id).compute_units} * *Each, std::uint64_t{1});
  }

  Result<StreamId> createStream(DeviceId Id, Priority Level) override {
    if (IsInForkedChild)
      return refusalAfterFork();
    const Result<Handle> Made = Driver->createStream(Id, Level);
    if (Made.failed())
      return Made.status();
    return toId<StreamId>(*new GpuStream(*Driver, *Gpus[Id], *Made, /*IsOwned=*/true));
  }

  Status destroyStream(StreamId Id) override {
    if (IsInForkedChild)
      return Status::ok();
    const std::unique_ptr<GpuStream> Idle(&fromId<GpuStream>(Id));
    return Idle->IsOwned ? Driver->destroyStream(Idle->Native) : Status::ok();
  }

  Status launch(StreamId Id, const Launch &Work) override {
    if (IsInForkedChild)
      return refusalAfterFork();
    GpuStream &Stream = fromId<GpuStream>(Id);
    const falx_device_facts &Limits = Stream.Device.About.Facts;
    // The program may be capturing a stream of its own.
    const bool IsCaptured = Stream.CapturedUploads || !Stream.IsOwned;
    if (!(Work.Kernel->Facts.Flags & format::IndirectArgument))
      return launchInParts(*Driver, Stream.Native, Work, Work.Argument, Limits, IsCaptured);
    const std::lock_guard Guard(Stream.UploadsLock);
    const Result<void *> Address = Stream.uploads().send(Work.Argument);
    if (Address.failed())
      return Address.status();
    return launchInParts(*Driver, Stream.Native, Work, std::as_bytes(std::span(&*Address, 1)),
                         Limits, IsCaptured);
  }

  Status copy(StreamId Id, const Copy &Work) override {
    assert(Work.RowBytes != 0 && Work.Rows != 0 && Work.Slices != 0);
    return IsInForkedChild ? refusalAfterFork()
                           : fromId<GpuStream>(Id).Device.Copies.add(nativeOf(Id), Work);
  }
  Status fill(StreamId Id, const Fill &Work) override {
    return IsInForkedChild ? refusalAfterFork() : addFill(*Driver, fromId<GpuStream>(Id), Work);
  }
  void hint(StreamId Id, const Hint &Work) override {
    if (!IsInForkedChild)
      Driver->hint(nativeOf(Id), Work);
  }
  Result<bool> isIdle(StreamId Id) override {
    return IsInForkedChild ? refusalAfterFork() : Driver->isIdle(nativeOf(Id));
  }
  Status synchronize(StreamId Id) override {
    return IsInForkedChild ? refusalAfterFork() : Driver->synchronize(nativeOf(Id));
  }

  Result<MarkerId> record(StreamId Id, bool Timed) override {
    if (IsInForkedChild)
      return refusalAfterFork();
    Gpu &Device = fromId<GpuStream>(Id).Device;
    GpuMarker &Made = Device.Markers.take();
    Status Outcome;
    if (!Timed)
      Outcome = Driver->record(nativeOf(Id), Made.Untimed, /*Timed=*/false);
    else if (auto Stamp = Device.Time.record(nativeOf(Id)); Stamp.failed())
      Outcome = Stamp.status();
    else
      Made.Timed = std::move(*Stamp);
    if (Outcome.failed()) {
      Device.Markers.give(Made);
      return Outcome;
    }
    Made.Event = Timed ? Made.Timed->Event : Made.Untimed;
    return toId<MarkerId>(Made);
  }

  Status orderAfter(StreamId Id, MarkerId After) override {
    if (IsInForkedChild)
      return refusalAfterFork();
    if (!facts().OrdersAcrossDevices && nativeOf(After).Device != nativeOf(Id).Device)
      return wait(After);
    return Driver->orderAfter(nativeOf(Id), nativeOf(After));
  }
  Result<bool> hasFired(MarkerId Id) override {
    return IsInForkedChild ? refusalAfterFork() : Driver->hasFired(nativeOf(Id));
  }
  Status wait(MarkerId Id) override {
    return IsInForkedChild ? refusalAfterFork() : Driver->wait(nativeOf(Id));
  }

  /// A stream waits for an event as it was recorded then, so the event can be recorded again.
  void release(MarkerId Id) override {
    if (IsInForkedChild)
      return;
    GpuMarker &Spare = fromId<GpuMarker>(Id);
    Spare.Timed = nullptr;
    Gpus[Spare.Event.Device]->Markers.give(Spare);
  }

  Result<std::uint64_t> now(DeviceId Id) override {
    return IsInForkedChild ? refusalAfterFork() : Gpus[Id]->Time.now();
  }
  Result<std::uint64_t> firedAt(MarkerId Id) override {
    const GpuMarker &Fired = fromId<GpuMarker>(Id);
    assert(Fired.Timed && "the marker is not timed");
    return IsInForkedChild ? refusalAfterFork() : Gpus[Fired.Event.Device]->Time.read(Fired.Timed);
  }

  GraphCapture *graphCapture() override { return Driver->graphs() ? &Capture : nullptr; }
  NativeHandles *nativeHandles() override { return Driver->interop() ? &Handles : nullptr; }

private:
  GpuCapture Capture{*this};
  GpuHandles Handles{*this};
  std::atomic<std::size_t> LiveAllocations{0};
  std::mutex PeerLock;
  /// Whether the first device can reach the second, once that has been tried.
  std::map<std::pair<DeviceId, DeviceId>, bool> Peers;
};

} // namespace

Result<std::unique_ptr<Backend>> open(OpenedDriver Driver) {
  if (Driver.failed())
    return Driver.status();
  std::vector<DeviceDescription> Found;
  for (DeviceId Id = 0; Id < (*Driver)->facts().DeviceCount; ++Id) {
    Result<DeviceDescription> Each = (*Driver)->describe(Id);
    if (Each.failed())
      return Each.status();
    Found.push_back(std::move(*Each));
  }
  return std::unique_ptr<Backend>(
      std::make_unique<GpuBackend>(std::move(*Driver), std::move(Found)));
}

} // namespace falx::gpu
