#include "unittests/support/FakeBackend.h"

#include "runtime/backends/Common.h"
#include "runtime/support/Text.h"
#include "runtime/support/Time.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

namespace falx::test {

static constexpr std::align_val_t Alignment{256};
/// The device's clock is a day ahead of the host's, so that a mix of the two shows.
static std::uint64_t deviceTime() { return hostTime() + 86'400'000'000'000; }

FakeBackend::FakeBackend(falx_backend Kind, unsigned DeviceCount) {
  const bool IsCpu = Kind == FALX_BACKEND_CPU;
  Facts.Platform = {Kind, "Mock platform", "Falx", "1"};
  Facts.DeviceCount = DeviceCount;
  Facts.UsesHostMemory = IsCpu;
  Facts.PageableCopiesBlock = !IsCpu;
  Facts.ConcurrentStreams = 4;
  Target = {std::string(IsCpu ? format::CpuTriple : format::AmdTriple), IsCpu ? "x86-64" : "gfx942",
            ""};
  DeviceFacts.name = IsCpu ? "Mock CPU" : "Mock GPU";
  DeviceFacts.vendor = DeviceFacts.driver_version = DeviceFacts.architecture = "mock";
  DeviceFacts.extensions = DeviceFacts.built_in_kernels = "";
  DeviceFacts.aspects = CommonAspects | aspectBits({IsCpu ? FALX_ASPECT_CPU : FALX_ASPECT_GPU,
                                                    FALX_ASPECT_USM_SHARED_ALLOCATIONS});
  DeviceFacts.global_memory_bytes = 1 << 30;
  DeviceFacts.local_memory_bytes = 64 << 10;
  DeviceFacts.compute_units = 4;
  DeviceFacts.max_group_size = format::MaxGroupSize;
  std::ranges::fill(DeviceFacts.max_group_extent, format::MaxGroupSize);
  DeviceFacts.sub_group_sizes = DeviceFacts.default_sub_group_size = 64;
}

FakeBackend::~FakeBackend() {
  for (const auto &[Start, Leaked] : Blocks)
    ::operator delete(const_cast<std::byte *>(Start), Alignment);
  if (AllowsLeaks)
    return;
  EXPECT_EQ(Blocks.size(), 0U) << "allocations leaked";
  EXPECT_EQ(LiveStreams.size(), 0U) << "streams leaked";
  EXPECT_EQ(Markers.size(), 0U) << "markers leaked";
  EXPECT_EQ(Modules.size(), 0U) << "modules leaked";
}

bool FakeBackend::Point::isReached() const { return !On || On->Done >= Count; }

void FakeBackend::runStep(FakeStream &On) {
  if (On.Steps.front().Run)
    On.Steps.front().Run();
  On.Steps.pop_front();
  ++On.Done;
}

bool FakeBackend::runRandomStep() {
  std::vector<FakeStream *> Ready;
  for (auto &[Id, Each] : Streams)
    if (!Each.Steps.empty() && Each.Steps.front().After.isReached())
      Ready.push_back(&Each);
  if (!Ready.empty())
    runStep(*Ready[(*Random)() % Ready.size()]);
  return !Ready.empty();
}

void FakeBackend::runUntil(Point Goal) {
  while (!Goal.isReached()) {
    if (Random && (*Random)() % 2 == 0 && runRandomStep())
      continue;
    runUntil(Goal.On->Steps.front().After);
    if (!Goal.isReached() && Goal.On->Steps.front().After.isReached())
      runStep(*Goal.On);
  }
}

Status FakeBackend::enter(const char *Call) {
  while (Random && (*Random)() % 4 == 0 && runRandomStep()) {
  }
  if (!CallsBeforeFailure || (*CallsBeforeFailure)-- != 0)
    return Status::ok();
  CallsBeforeFailure.reset();
  Failed = true;
  return {FALX_ERRC_RUNTIME, std::string("injected failure of ") + Call};
}

void FakeBackend::finish() {
  const std::lock_guard Lock(Mutex);
  for (auto &[Id, Each] : Streams)
    runUntil(Each.end());
}

void FakeBackend::finish(std::string_view Kernel) {
  const std::lock_guard Lock(Mutex);
  for (auto &[Id, Each] : Streams) {
    const auto Last =
        std::ranges::find(Each.Steps.rbegin(), Each.Steps.rend(), Kernel, &Step::Kernel);
    runUntil({&Each, Each.Done + (Each.Steps.rend() - Last)});
  }
}

void FakeBackend::shuffle(unsigned Seed) {
  const std::lock_guard Lock(Mutex);
  Random.emplace(Seed);
}

void FakeBackend::failCall(std::size_t Index) {
  const std::lock_guard Lock(Mutex);
  CallsBeforeFailure = Index;
}

bool FakeBackend::hasFailedCall() {
  const std::lock_guard Lock(Mutex);
  return Failed;
}

std::vector<std::string> FakeBackend::finishedKernels() {
  const std::lock_guard Lock(Mutex);
  return Finished;
}

std::size_t FakeBackend::queuedWork() {
  const std::lock_guard Lock(Mutex);
  std::size_t Count = 0;
  for (const auto &[Id, Each] : Streams)
    Count += Each.Steps.size();
  return Count;
}

std::size_t FakeBackend::liveAllocations() {
  const std::lock_guard Lock(Mutex);
  return Blocks.size();
}

const std::string &FakeBackend::nameOf(const Launch &Work) {
  return fromId<Entry>(Work.Kernel->Id).Name;
}

Result<std::uint64_t> FakeBackend::query(DeviceId, falx_query Question) {
  const auto Found = Answers.find(Question);
  if (Found == Answers.end())
    return unanswerable();
  return Found->second;
}

Result<void *> FakeBackend::allocate(DeviceId Device, falx_usm_kind Kind, std::size_t Bytes) {
  const std::lock_guard Lock(Mutex);
  if (Status Entered = enter("allocate"); Entered.failed())
    return Entered;
  std::uint64_t Total = Bytes;
  for (const auto &[Start, Each] : Blocks)
    Total += Each.Device == Device ? Each.Bytes : 0;
  if (Total > DeviceFacts.global_memory_bytes)
    return Status(FALX_ERRC_MEMORY_ALLOCATION, "the mock is out of memory");
  auto *Memory = static_cast<std::byte *>(::operator new(Bytes, Alignment));
  Blocks[Memory] = {Bytes, Kind, Device};
  return std::memset(Memory, 0xCD, Bytes);
}

Status FakeBackend::deallocate(DeviceId Device, falx_usm_kind Kind, void *Memory,
                               std::size_t Bytes) {
  const std::lock_guard Lock(Mutex);
  Status Entered = enter("deallocate");
  const Block Freed = Blocks.at(static_cast<std::byte *>(Memory));
  EXPECT_TRUE(Freed.Bytes == Bytes && Freed.Kind == Kind && Freed.Device == Device);
  Blocks.erase(static_cast<std::byte *>(Memory));
  ::operator delete(Memory, Alignment);
  return Entered;
}

Result<ModuleId> FakeBackend::loadModule(DeviceId, std::string_view) {
  const std::lock_guard Lock(Mutex);
  if (Status Entered = enter("loadModule"); Entered.failed())
    return Entered;
  return Modules.try_emplace(nextId<ModuleId>()).first->first;
}

Status FakeBackend::unloadModule(ModuleId Module) {
  const std::lock_guard Lock(Mutex);
  EXPECT_EQ(Modules.erase(Module), 1U);
  return enter("unloadModule");
}

Result<LoadedKernel> FakeBackend::findKernel(ModuleId Module, const char *Name,
                                             const format::KernelFacts &Compiled) {
  const std::lock_guard Lock(Mutex);
  if (Status Entered = enter("findKernel"); Entered.failed())
    return Entered;
  const std::string Readable = readableName(Name);
  const std::size_t Scope = Readable.rfind("::");
  Entry &Kept = Modules.at(Module).emplace_back(
      Readable.substr(Scope == Readable.npos ? 0 : Scope + 2), MockModule::find(Name));
  return LoadedKernel{toId<KernelId>(Kept), Compiled};
}

Result<StreamId> FakeBackend::createStream(DeviceId Device, Priority) {
  const std::lock_guard Lock(Mutex);
  if (Status Entered = enter("createStream"); Entered.failed())
    return Entered;
  const auto Id = nextId<StreamId>();
  Streams[Id].Device = Device;
  LiveStreams.insert(Id);
  return Id;
}

Status FakeBackend::destroyStream(StreamId Stream) {
  const std::lock_guard Lock(Mutex);
  EXPECT_TRUE(stream(Stream).Steps.empty()) << "a busy stream was destroyed";
  EXPECT_EQ(LiveStreams.erase(Stream), 1U);
  return enter("destroyStream");
}

const FakeBackend::Block *FakeBackend::blockAt(const void *Address, std::size_t Bytes) const {
  const auto *First = static_cast<const std::byte *>(Address);
  auto After = Blocks.upper_bound(First);
  if (After == Blocks.begin())
    return nullptr;
  const auto &[Start, Candidate] = *--After;
  return First + Bytes <= Start + Candidate.Bytes ? &Candidate : nullptr;
}

std::byte *FakeBackend::checked(const CopySide &Side, std::size_t Offset, std::size_t Bytes) const {
  std::byte *const First = static_cast<std::byte *>(Side.Address) + Offset;
  if (Side.Kind == FALX_USM_DEVICE && !Facts.UsesHostMemory) {
    const Block *Owner = blockAt(First, Bytes);
    EXPECT_TRUE(Owner && Owner->Device == Side.Device) << "this is not the device's live memory";
  }
  return First;
}

void FakeBackend::checkReach(DeviceId Device, const CopySide &Side) const {
  EXPECT_TRUE(Side.Kind != FALX_USM_DEVICE || Side.Device == Device || HasPeerAccess)
      << "device " << Device << " cannot reach device " << Side.Device;
}

void FakeBackend::runKernel(const Entry &Kernel, DeviceId Device, const format::Grid &Shape,
                            std::vector<std::byte> Argument) {
  Finished.push_back(Kernel.Name);
  if (!Kernel.Code || !Kernel.Code->Run)
    return;
  for (const falx_slot_record &Each : Kernel.Code->Slots) {
    if (Each.kind != FALX_SLOT_ACCESSOR)
      continue;
    auto &Slot = *reinterpret_cast<falx_accessor_slot *>(Argument.data() + Each.offset);
    // Without its handle, an accessor in host code uses the address that a kernel would.
    if (std::exchange(Slot.access, nullptr) && Slot.data)
      checked({Slot.data, FALX_USM_DEVICE, Device}, 0, 1);
  }
  Kernel.Code->Run(Argument.data(), Shape);
}

Status FakeBackend::launch(StreamId Stream, const Launch &Work) {
  const std::lock_guard Lock(Mutex);
  if (Status Entered = enter("launch"); Entered.failed())
    return Entered;
  const auto Run = [this, &Kernel = fromId<Entry>(Work.Kernel->Id), Device = stream(Stream).Device,
                    Shape = Work.Shape,
                    Argument = std::vector(Work.Argument.begin(), Work.Argument.end())] {
    runKernel(Kernel, Device, Shape, Argument);
  };
  stream(Stream).Steps.push_back({Run, {}, nameOf(Work)});
  return Status::ok();
}

Status FakeBackend::copy(StreamId Stream, const Copy &Work) {
  const std::lock_guard Lock(Mutex);
  if (Status Entered = enter("copy"); Entered.failed())
    return Entered;
  FakeStream &On = stream(Stream);
  checkReach(On.Device, Work.To);
  checkReach(On.Device, Work.From);
  const auto Run = [this, Work] {
    for (std::size_t Row = 0; Row < Work.Rows * Work.Slices; ++Row) {
      const auto At = [&](const CopySide &Side) {
        return checked(Side, Row / Work.Rows * Side.SlicePitch + Row % Work.Rows * Side.RowPitch,
                       Work.RowBytes);
      };
      std::memcpy(At(Work.To), At(Work.From), Work.RowBytes);
    }
  };
  On.Steps.push_back({Run, {}, {}});
  if (Facts.PageableCopiesBlock &&
      (Work.To.Kind == FALX_USM_UNKNOWN || Work.From.Kind == FALX_USM_UNKNOWN))
    runUntil(On.end());
  return Status::ok();
}

Status FakeBackend::fill(StreamId Stream, const Fill &Work) {
  const std::lock_guard Lock(Mutex);
  if (Status Entered = enter("fill"); Entered.failed())
    return Entered;
  const auto Run = [this, To = Work.To, Bytes = Work.Bytes,
                    Pattern = std::vector(Work.Pattern.begin(), Work.Pattern.end())] {
    std::byte *const First = checked(To, 0, Bytes);
    for (std::size_t Index = 0; Index < Bytes; ++Index)
      First[Index] = Pattern[Index % Pattern.size()];
  };
  stream(Stream).Steps.push_back({Run, {}, {}});
  return Status::ok();
}

Result<bool> FakeBackend::isIdle(StreamId Stream) {
  const std::lock_guard Lock(Mutex);
  if (Status Entered = enter("isIdle"); Entered.failed())
    return Entered;
  return stream(Stream).Steps.empty();
}

Status FakeBackend::synchronize(StreamId Stream) {
  const std::lock_guard Lock(Mutex);
  Status Entered = enter("synchronize");
  if (!Entered.failed())
    runUntil(stream(Stream).end());
  return Entered;
}

Result<MarkerId> FakeBackend::record(StreamId Stream, bool Timed) {
  const std::lock_guard Lock(Mutex);
  if (Status Entered = enter("record"); Entered.failed())
    return Entered;
  const auto Time = Timed ? std::make_shared<std::uint64_t>() : nullptr;
  if (Timed)
    stream(Stream).Steps.push_back({[Time] { *Time = deviceTime(); }, {}, {}});
  return Markers.emplace(nextId<MarkerId>(), Mark{stream(Stream).end(), Time}).first->first;
}

Status FakeBackend::orderAfter(StreamId Stream, MarkerId Marker) {
  const std::lock_guard Lock(Mutex);
  Status Entered = enter("orderAfter");
  if (!Entered.failed())
    stream(Stream).Steps.push_back({nullptr, Markers.at(Marker).At, {}});
  return Entered;
}

Result<bool> FakeBackend::hasFired(MarkerId Marker) {
  const std::lock_guard Lock(Mutex);
  if (Status Entered = enter("hasFired"); Entered.failed())
    return Entered;
  return Markers.at(Marker).At.isReached();
}

Status FakeBackend::wait(MarkerId Marker) {
  const std::lock_guard Lock(Mutex);
  Status Entered = enter("wait");
  if (!Entered.failed())
    runUntil(Markers.at(Marker).At);
  return Entered;
}

void FakeBackend::release(MarkerId Marker) {
  const std::lock_guard Lock(Mutex);
  EXPECT_EQ(Markers.erase(Marker), 1U) << "a marker was released twice";
}

Result<std::uint64_t> FakeBackend::now(DeviceId) { return deviceTime(); }

Result<std::uint64_t> FakeBackend::firedAt(MarkerId Marker) {
  const std::lock_guard Lock(Mutex);
  if (Status Entered = enter("firedAt"); Entered.failed())
    return Entered;
  const Mark &Fired = Markers.at(Marker);
  EXPECT_TRUE(Fired.Time && Fired.At.isReached());
  return Fired.Time ? *Fired.Time : 0;
}

} // namespace falx::test
