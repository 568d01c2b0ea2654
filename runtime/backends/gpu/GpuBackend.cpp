#include "runtime/backends/gpu/GpuBackend.h"

#include "runtime/backends/Common.h"
#include "runtime/backends/gpu/Clock.h"
#include "runtime/backends/gpu/Copier.h"
#include "runtime/backends/gpu/Fills.h"
#include "runtime/backends/gpu/Launcher.h"

#include <map>

namespace falx::gpu {
namespace {

struct Marker {
  /// One of the two below, or an event of the program's.
  Handle Event;
  /// Stays with the marker when that is recycled.
  Handle Untimed;
  std::shared_ptr<Clock::Stamp> Timed;
};

struct Gpu {
  Gpu(Driver &Api, DeviceId Id, DeviceDescription Given)
      : About(std::move(Given)), Copies(Api, Id), Time(Api, Id) {
    falx_device_facts &Facts = About.Facts;
    const bool IsAmd = About.Target.Triple == format::AmdTriple;
    Facts.name = (About.Name.empty() ? About.Target.Arch : About.Name).c_str();
    Facts.vendor = IsAmd ? "Advanced Micro Devices, Inc." : "NVIDIA Corporation";
    Facts.vendor_id = IsAmd ? AmdGpuVendor : NvidiaVendor;
    Facts.driver_version = Api.facts().Version.c_str();
    Facts.architecture = About.Target.Arch.c_str();
    Facts.extensions = Facts.built_in_kernels = "";
    Facts.aspects |= CommonAspects | aspectBits({FALX_ASPECT_GPU});
    Facts.cache_line_bytes = 128;
    Facts.max_group_size = std::min(Facts.max_group_size, format::MaxGroupSize);
    // RDNA's waves have 32 lanes, unless the code asks for 64.
    Facts.sub_group_sizes = Facts.default_sub_group_size | (IsAmd ? 64 : 0);
  }

  DeviceDescription About;
  Copier Copies;
  Clock Time;
  Recycler<Marker> Markers;
};

struct Module {
  /// HIP goes on reading it.
  const std::string Code;
  Handle Native;
};

struct Stream {
  Stream(Driver &Api, Gpu &On, Handle Native, bool IsOwned)
      : On(On), Native(Native), IsOwned(IsOwned), Own(Api, Native, /*Reuses=*/true) {}

  Uploads &uploads() { return Captured ? *Captured : Own; }

  Gpu &On;
  const Handle Native;
  const bool IsOwned;
  Uploads Own;
  /// Set during a capture.
  std::unique_ptr<Uploads> Captured;
};

struct Graph {
  Handle Native;
  std::unique_ptr<Uploads> Data;
};

class GpuBackend final : public Backend, GraphCapture, NativeHandles {
public:
  GpuBackend(std::unique_ptr<Driver> Opened, std::vector<DeviceDescription> Found)
      : Api(std::move(Opened)) {
    const DriverFacts &About = Api->facts();
    Facts.Platform = {About.Kind, About.Name.c_str(), About.Vendor.c_str(), About.Version.c_str()};
    Facts.DeviceCount = Found.size();
    Facts.PageableCopiesBlock = true;
    // HIP has as many hardware queues.
    Facts.ConcurrentStreams = 4;
    for (DeviceDescription &Each : Found)
      Gpus.push_back(std::make_unique<Gpu>(*Api, Gpus.size(), std::move(Each)));
  }

  ~GpuBackend() override {
    for (const std::unique_ptr<Gpu> &Each : Gpus)
      for (const std::unique_ptr<Marker> &Spare : Each->Markers.all())
        Api->destroyEvent(Spare->Untimed);
  }

  const BackendFacts &facts() const override { return Facts; }
  const falx_device_facts &deviceFacts(DeviceId Id) const override { return Gpus[Id]->About.Facts; }
  const CodeTarget &codeTarget(DeviceId Id) const override { return Gpus[Id]->About.Target; }
  Result<std::uint64_t> query(DeviceId Id, falx_query Question) override {
    return Api->query(Id, Question);
  }

  Result<void *> allocate(DeviceId Id, falx_usm_kind Kind, std::size_t Bytes) override {
    return Api->allocate(Id, Kind, Bytes);
  }
  Status deallocate(DeviceId Id, falx_usm_kind Kind, void *Memory, std::size_t) override {
    return Api->deallocate(Id, Kind, Memory);
  }

  bool enablePeerAccess(DeviceId Id, DeviceId Peer) override {
    const std::lock_guard Guard(PeerLock);
    const auto [Known, IsNew] = Peers.try_emplace({Id, Peer});
    if (IsNew)
      Known->second = Id == Peer || Api->enablePeerAccess(Id, Peer);
    return Known->second;
  }

  Result<ModuleId> loadModule(DeviceId Id, std::string_view Code) override {
    auto Made = std::make_unique<Module>(Module{std::string(Code), {}});
    const Result<Handle> Loaded = Api->loadModule(Id, Made->Code);
    if (Loaded.failed())
      return Loaded.status();
    Made->Native = *Loaded;
    return toId<ModuleId>(*Made.release());
  }

  Status unloadModule(ModuleId Id) override {
    const std::unique_ptr<Module> Loaded(&fromId<Module>(Id));
    return Api->unloadModule(Loaded->Native);
  }

  Result<LoadedKernel> findKernel(ModuleId Id, const char *Name,
                                  const format::KernelFacts &Compiled) override {
    const Result<FoundFunction> Found = Api->findFunction(fromId<Module>(Id).Native, Name);
    if (Found.failed())
      return Found.status();
    return LoadedKernel{KernelId{reinterpret_cast<std::uintptr_t>(Found->Function.Native)},
                        Compiled, std::min(Found->MaxGroupSize, format::MaxGroupSize)};
  }

  Result<StreamId> createStream(DeviceId Id, Priority Level) override {
    const Result<Handle> Made = Api->createStream(Id, Level);
    if (Made.failed())
      return Made.status();
    return toId<StreamId>(*new Stream(*Api, *Gpus[Id], *Made, /*IsOwned=*/true));
  }

  Status destroyStream(StreamId Id) override {
    const std::unique_ptr<Stream> Idle(&fromId<Stream>(Id));
    return Idle->IsOwned ? Api->destroyStream(Idle->Native) : Status::ok();
  }

  Status launch(StreamId Id, const Launch &Work) override {
    Stream &To = fromId<Stream>(Id);
    if (!(Work.Kernel->Facts.Flags & format::IndirectArgument))
      return launchInParts(*Api, To.Native, Work, Work.Argument, To.On.About.Facts);
    const Result<void *> Address = To.uploads().send(Work.Argument);
    if (Address.failed())
      return Address.status();
    return launchInParts(*Api, To.Native, Work, std::as_bytes(std::span(&*Address, 1)),
                         To.On.About.Facts);
  }

  Status copy(StreamId Id, const Copy &Work) override {
    return fromId<Stream>(Id).On.Copies.add(native(Id), Work);
  }
  Status fill(StreamId Id, const Fill &Work) override {
    return addFill(*Api, native(Id), fromId<Stream>(Id).uploads(), Work);
  }
  void hint(StreamId Id, const Hint &Work) override { Api->hint(native(Id), Work); }
  Result<bool> isIdle(StreamId Id) override { return Api->isIdle(native(Id)); }
  Status synchronize(StreamId Id) override { return Api->synchronize(native(Id)); }

  Result<MarkerId> record(StreamId Id, bool Timed) override {
    Gpu &On = fromId<Stream>(Id).On;
    Marker &Made = On.Markers.take();
    Status Outcome;
    if (!Timed)
      Outcome = Api->record(native(Id), Made.Untimed, /*Timed=*/false);
    else if (auto Stamp = On.Time.record(native(Id)); Stamp.failed())
      Outcome = Stamp.status();
    else
      Made.Timed = std::move(*Stamp);
    if (Outcome.failed()) {
      On.Markers.give(Made);
      return Outcome;
    }
    Made.Event = Timed ? Made.Timed->Event : Made.Untimed;
    return toId<MarkerId>(Made);
  }

  Status orderAfter(StreamId Id, MarkerId After) override {
    return Api->orderAfter(native(Id), native(After));
  }
  Result<bool> hasFired(MarkerId Id) override { return Api->hasFired(native(Id)); }
  Status wait(MarkerId Id) override { return Api->wait(native(Id)); }

  /// A stream waits for an event as it was recorded then, so the event can be recorded again.
  void release(MarkerId Id) override {
    Marker &Spare = fromId<Marker>(Id);
    Spare.Timed = nullptr;
    Gpus[Spare.Event.Device]->Markers.give(Spare);
  }

  Result<std::uint64_t> now(DeviceId Id) override { return Gpus[Id]->Time.now(); }
  Result<std::uint64_t> firedAt(MarkerId Id) override {
    return Gpus[native(Id).Device]->Time.read(fromId<Marker>(Id).Timed);
  }

  GraphCapture *graphCapture() override {
    return Api->facts().CapturesGraphs ? static_cast<GraphCapture *>(this) : nullptr;
  }
  NativeHandles *nativeHandles() override {
    return Api->facts().Kind != FALX_BACKEND_OFFLOAD ? static_cast<NativeHandles *>(this) : nullptr;
  }

  Status beginCapture(StreamId Id) override {
    Status Begun = Api->beginCapture(native(Id));
    if (!Begun.failed())
      fromId<Stream>(Id).Captured = std::make_unique<Uploads>(*Api, native(Id), /*Reuses=*/false);
    return Begun;
  }

  Result<CapturedNodes> captureTail(StreamId Id) override { return Api->captureTail(native(Id)); }
  Status setCaptureTail(StreamId Id, const CapturedNodes &Tail) override {
    return Api->setCaptureTail(native(Id), Tail);
  }

  Result<GraphId> endCapture(StreamId Id) override {
    std::unique_ptr<Uploads> Data = std::move(fromId<Stream>(Id).Captured);
    const Result<Handle> Made = Api->endCapture(native(Id));
    if (Made.failed())
      return Made.status();
    return toId<GraphId>(*new Graph{*Made, std::move(Data)});
  }

  Status replay(StreamId Id, GraphId Recorded) override {
    return Api->replay(native(Id), fromId<Graph>(Recorded).Native);
  }

  void destroyGraph(GraphId Id) override {
    const std::unique_ptr<Graph> Unused(&fromId<Graph>(Id));
    Api->destroyGraph(Unused->Native);
  }

  Result<void *> makeCurrent(DeviceId Id) override { return Api->makeCurrent(Id); }
  Result<DeviceId> deviceOfStream(void *Native) override { return Api->deviceOfStream(Native); }
  void *nativeStream(StreamId Id) override { return native(Id).Native; }
  void *nativeMarker(MarkerId Id) override { return native(Id).Native; }

  Result<StreamId> adoptStream(DeviceId Id, void *Native) override {
    return toId<StreamId>(*new Stream(*Api, *Gpus[Id], {Id, Native}, /*IsOwned=*/false));
  }

  Result<MarkerId> adoptMarker(DeviceId Id, void *Native) override {
    Marker &Made = Gpus[Id]->Markers.take();
    Made.Event = {Id, Native};
    return toId<MarkerId>(Made);
  }

private:
  static Handle native(StreamId Id) { return fromId<Stream>(Id).Native; }
  static Handle native(MarkerId Id) { return fromId<Marker>(Id).Event; }

  const std::unique_ptr<Driver> Api;
  BackendFacts Facts;
  std::vector<std::unique_ptr<Gpu>> Gpus;
  std::mutex PeerLock;
  std::map<std::pair<DeviceId, DeviceId>, bool> Peers;
};

} // namespace

Result<std::unique_ptr<Backend>> open(OpenedDriver Api) {
  if (Api.failed())
    return Api.status();
  std::vector<DeviceDescription> Found;
  for (DeviceId Id = 0; Id < (*Api)->facts().DeviceCount; ++Id) {
    Result<DeviceDescription> Each = (*Api)->describe(Id);
    if (Each.failed())
      return Each.status();
    Found.push_back(std::move(*Each));
  }
  return std::unique_ptr<Backend>(std::make_unique<GpuBackend>(std::move(*Api), std::move(Found)));
}

} // namespace falx::gpu
