#include "runtime/backends/gpu/drivers/CudaLikeDriver.h"

#include "runtime/backends/Common.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace falx::gpu {
namespace {

enum ErrorCode {
  OutOfMemory = 2,
  NoDevice = 100,
  InvalidDevice = 101,
  IllegalAddress = 700,
  OutOfResources = 701,
  StackError = 714,
  IllegalInstruction = 715,
  MisalignedAddress = 716,
  InvalidAddressSpace = 717,
  InvalidProgramCounter = 718,
  LaunchFailure = 719
};

constexpr unsigned NonBlockingStream = 1, UntimedEvent = 2, AttachGlobally = 1;
constexpr unsigned PortableAndMapped = 3, HipCoherent = 0x40000000;
constexpr int MaxThreadsOfFunction = 0;
/// Other threads, and this one, may allocate and wait during a capture.
constexpr int RelaxedCapture = 2;
constexpr unsigned ReplaceTail = 1;

template <typename T> Result<T> valueUnless(Status Outcome, const T &Value) {
  if (Outcome.failed())
    return Outcome;
  return Value;
}

template <typename T> T load(std::span<const std::byte> Bytes) {
  T Value;
  std::memcpy(&Value, Bytes.data(), sizeof Value);
  return Value;
}

/// The drivers themselves obey these variables, which a job's scheduler often sets.
std::string describeHiding(bool IsHip) {
  std::string Settings;
  for (const std::string Name :
       {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"})
    if (const char *Value = std::getenv(Name.c_str()); Value && (IsHip || Name.starts_with("CUDA")))
      Settings += (Settings.empty() ? " " : " with ") + Name + '=' + Value;
  return Settings.empty() ? "" : Settings + " may be hiding them all.";
}

} // namespace

CudaLikeDriver::CudaLikeDriver(falx_backend Kind, Library Opened, const Attributes &Numbers)
    : IsHip(Kind == FALX_BACKEND_HIP), Lib(std::move(Opened)), Numbers(Numbers) {
  Facts.Platform.backend = Kind;
}

OpenedDriver CudaLikeDriver::start(std::unique_ptr<CudaLikeDriver> Driver, const char *Remedy) {
  const auto Refuse = [&](const std::string &Cause) {
    return Status(FALX_ERRC_PLATFORM, Cause + " " + Remedy);
  };
  if (const Status Complete = Driver->Lib.checkComplete(); Complete.failed())
    return Refuse(Complete.message());
  int Count = 0;
  const int Code = Driver->attempt(Driver->Init, 0);
  Status Outcome;
  if (Code != NoDevice && Code != InvalidDevice)
    Outcome =
        Code ? Driver->failure(Driver->Init.Name, Code) : Driver->call(Driver->DeviceCount, &Count);
  if (!Outcome.failed() && Count != 0)
    Outcome = Driver->call(Driver->GetVersion, &Driver->Version);
  if (Outcome.failed())
    return Refuse(Outcome.message());
  if (Count == 0)
    return Refuse(Driver->Lib.name() + " finds no GPU." + describeHiding(Driver->IsHip));
  Driver->Facts.DeviceCount = Count;
  Driver->adaptToVersion();
  Driver->Facts.Platform.version = Driver->VersionText.c_str();
  return std::unique_ptr<GpuDriver>(std::move(Driver));
}

Status CudaLikeDriver::failure(const char *Name, int Code) const {
  const char *Text = errorName(Code);
  const std::string Message = std::string(Name) + " failed with " + (Text ? Text : "an error") +
                              " (" + std::to_string(Code) + ").";
  switch (Code) {
  case OutOfMemory:
    return {FALX_ERRC_MEMORY_ALLOCATION, Message + " Free some memory, or ask for less."};
  case OutOfResources:
    return {FALX_ERRC_ND_RANGE, Message + " Use smaller work-groups."};
  case IllegalAddress:
  case StackError:
  case IllegalInstruction:
  case MisalignedAddress:
  case InvalidAddressSpace:
  case InvalidProgramCounter:
  case LaunchFailure:
    return {FALX_ERRC_RUNTIME,
            Message + " A kernel has faulted, and the device is lost to this process. Build with "
                      "--falx-check and run on the CPU to find the line."};
  default:
    return {FALX_ERRC_RUNTIME, Message};
  }
}

Status CudaLikeDriver::asBuildFailure(const Status &Failure, const std::string &Detail) {
  if (Failure.code() == FALX_ERRC_MEMORY_ALLOCATION)
    return Failure;
  return {FALX_ERRC_BUILD, Failure.message() + " " + Detail};
}

Status CudaLikeDriver::release(const Function<void *> &Destroy, Handle Object) {
  (void)select(Object.Device);
  return call(Destroy, Object.Native);
}

Result<int> CudaLikeDriver::attribute(DeviceId Device, int Number) const {
  int Value = 0;
  return valueUnless(call(DeviceAttribute, &Value, Number, Device), Value);
}

Result<DeviceDescription> CudaLikeDriver::describe(DeviceId Device) {
  DeviceDescription About;
  falx_device_facts &Known = About.Facts;
  char Name[256] = {};
  Status Outcome = call(DeviceName, Name, sizeof Name - 1, Device);
  About.Name = Name;
  if (!Outcome.failed())
    Outcome = call(TotalMemory, &Known.global_memory_bytes, Device);

  const auto Required = [&](int Number) {
    const Result<int> Value = Outcome.failed() ? Outcome : attribute(Device, Number);
    Outcome = Value.status();
    return Value.failed() ? 0 : *Value;
  };
  // Older drivers do not know all of these.
  const auto Optional = [&](int Number) {
    const Result<int> Value = attribute(Device, Number);
    return Value.failed() ? 0 : *Value;
  };
  Known.max_group_size = Required(Numbers.MaxThreads);
  for (int Axis = 0; Axis < 3; ++Axis)
    Known.max_group_extent[Axis] = Required(Numbers.MaxBlockX + Axis);
  Known.local_memory_bytes = Required(Numbers.LocalBytes);
  Known.default_sub_group_size = Required(Numbers.WaveSize);
  Known.compute_units = Required(Numbers.ComputeUnits);
  Known.clock_mhz = Optional(Numbers.ClockKHz) / 1000;
  Known.cache_bytes = Optional(Numbers.CacheBytes);
  Known.has_error_correction = Optional(Numbers.ErrorCorrection) != 0;
  Known.shares_host_memory = Optional(Numbers.Integrated) != 0;
  if (Optional(Numbers.HostAtomics)) {
    Known.aspects |= aspectBits({FALX_ASPECT_USM_ATOMIC_HOST_ALLOCATIONS});
    if (Optional(Numbers.ConcurrentManaged))
      Known.aspects |= aspectBits({FALX_ASPECT_USM_ATOMIC_SHARED_ALLOCATIONS});
  }
  if (Optional(Numbers.PageableAccess))
    Known.aspects |= aspectBits({FALX_ASPECT_USM_SYSTEM_ALLOCATIONS});
  if (!Outcome.failed())
    Outcome = describeTarget(Device, About);
  return valueUnless(Outcome, About);
}

Result<std::uint64_t> CudaLikeDriver::uuidHalf(DeviceId Device, bool IsHigh) const {
  std::uint64_t Halves[2] = {};
  if (Status Asked = call(DeviceUuid, Halves, Device); Asked.failed())
    return Asked;
  // HIP gives text, and this for every device that has no identifier.
  if (IsHip && std::memcmp(Halves, "XX", 2) == 0)
    return unanswerable();
  return Halves[IsHigh];
}

Result<std::uint64_t> CudaLikeDriver::queryPci(DeviceId Device, falx_query Question) const {
  char Text[32] = {};
  unsigned Domain = 0, Bus = 0, Slot = 0, Part = 0;
  if (attempt(PciAddress, Text, sizeof Text - 1, Device) != 0 ||
      std::sscanf(Text, "%x:%x:%x.%x", &Domain, &Bus, &Slot, &Part) != 4)
    return unanswerable();
  if (Question == FALX_QUERY_PCI_ADDRESS)
    return std::uint64_t{Domain} << 16 | Bus << 8 | Slot << 3 | Part;

  // Only the system knows the model's number. It writes addresses in lower case, and CUDA does not.
  std::snprintf(Text, sizeof Text, "%04x:%02x:%02x.%x", Domain, Bus, Slot, Part);
  std::ifstream File(std::string("/sys/bus/pci/devices/") + Text + "/device");
  std::uint64_t Model = 0;
  return File >> std::hex >> Model ? Result<std::uint64_t>(Model) : unanswerable();
}

Result<std::uint64_t> CudaLikeDriver::query(DeviceId Device, falx_query Question) {
  const auto Scaled = [&](int Number, int Divisor) -> Result<std::uint64_t> {
    const Result<int> Value = attribute(Device, Number);
    if (Value.failed() || *Value <= 0)
      return Value.failed() ? Value.status() : unanswerable();
    return *Value / Divisor;
  };
  switch (Question) {
  case FALX_QUERY_UUID_LOW:
  case FALX_QUERY_UUID_HIGH:
    return uuidHalf(Device, Question == FALX_QUERY_UUID_HIGH);
  case FALX_QUERY_PCI_ADDRESS:
  case FALX_QUERY_PCI_DEVICE_ID:
    return queryPci(Device, Question);
  case FALX_QUERY_FREE_MEMORY: {
    std::size_t Available = 0, Total = 0;
    return valueUnless(callOn(Device, MemoryInfo, &Available, &Total), Available);
  }
  case FALX_QUERY_MEMORY_CLOCK_MHZ:
    return Scaled(Numbers.MemoryClockKHz, 1000);
  case FALX_QUERY_MEMORY_BUS_BITS:
    return Scaled(Numbers.MemoryBusBits, 1);
  default:
    return unanswerable();
  }
}

Result<void *> CudaLikeDriver::allocate(DeviceId Device, falx_usm_kind Kind, std::size_t Bytes) {
  void *Memory = nullptr;
  if (Kind == FALX_USM_DEVICE)
    return valueUnless(callOn(Device, AllocateDevice, &Memory, Bytes), Memory);
  if (Kind == FALX_USM_SHARED)
    return valueUnless(callOn(Device, AllocateShared, &Memory, Bytes, AttachGlobally), Memory);
  const unsigned Flags = PortableAndMapped | (IsHip ? HipCoherent : 0);
  return valueUnless(callOn(Device, AllocateHost, &Memory, Bytes, Flags), Memory);
}

Status CudaLikeDriver::deallocate(DeviceId Device, falx_usm_kind Kind, void *Memory) {
  return release(Kind == FALX_USM_HOST ? FreeHost : Free, {Device, Memory});
}

bool CudaLikeDriver::canAccessPeer(DeviceId Device, DeviceId Peer) const {
  int Can = 0;
  return attempt(CanAccessPeer, &Can, Device, Peer) == 0 && Can != 0;
}

PeerSupport CudaLikeDriver::peerSupport(DeviceId Device, DeviceId Peer) {
  if (!canAccessPeer(Device, Peer))
    return PeerSupport::None;
  int HasAtomics = 0;
  return attempt(PeerAttribute, &HasAtomics, Numbers.PeerAtomics, Device, Peer) == 0 && HasAtomics
             ? PeerSupport::Atomics
             : PeerSupport::Access;
}

Status CudaLikeDriver::unloadModule(Handle Module) { return release(Unload, Module); }

Result<FoundFunction> CudaLikeDriver::findFunction(Handle Module, const char *Name) {
  void *Found = nullptr;
  int MaxThreads = 0;
  Status Outcome = callOn(Module.Device, GetFunction, &Found, Module.Native, Name);
  if (!Outcome.failed())
    Outcome = call(FunctionAttribute, &MaxThreads, MaxThreadsOfFunction, Found);
  if (Outcome.failed())
    return asBuildFailure(Outcome, "Compile the file again.");
  return FoundFunction{{Module.Device, Found}, static_cast<std::uint32_t>(MaxThreads)};
}

Result<int> CudaLikeDriver::cooperativeBlocks(Handle Kernel, std::uint32_t Threads,
                                              std::uint32_t LocalBytes) {
  if (!LaunchCooperative.Call)
    return 0;
  Result<int> Supported = attribute(Kernel.Device, Numbers.CooperativeLaunch);
  if (Supported.failed() || *Supported == 0)
    return Supported;
  int Blocks = 0;
  return valueUnless(callOn(Kernel.Device, Occupancy, &Blocks, Kernel.Native, Threads, LocalBytes),
                     Blocks);
}

Result<Handle> CudaLikeDriver::createStream(DeviceId Device, Priority Level) {
  int Lowest = 0, Highest = 0;
  if (Level != Priority::Normal)
    if (Status Asked = callOn(Device, PriorityRange, &Lowest, &Highest); Asked.failed())
      return Asked;
  Handle Made{Device};
  return valueUnless(callOn(Device, StreamCreate, &Made.Native, NonBlockingStream,
                            Level == Priority::High ? Highest : Lowest),
                     Made);
}

Status CudaLikeDriver::destroyStream(Handle Stream) { return release(StreamDestroy, Stream); }

Status CudaLikeDriver::launch(Handle Stream, const KernelCall &Call) {
  const void *Parameters[] = {&Call.Shape, Call.Argument.data()};
  const auto &Threads = Call.Shape.GroupSize;
  if (Call.IsCooperative) [[unlikely]]
    return callOn(Stream.Device, LaunchCooperative, Call.Function, Call.Blocks[0], Call.Blocks[1],
                  Call.Blocks[2], Threads[0], Threads[1], Threads[2], Call.Shape.LocalBytes,
                  Stream.Native, Parameters);
  return callOn(Stream.Device, LaunchKernel, Call.Function, Call.Blocks[0], Call.Blocks[1],
                Call.Blocks[2], Threads[0], Threads[1], Threads[2], Call.Shape.LocalBytes,
                Stream.Native, Parameters, nullptr);
}

Status CudaLikeDriver::fill(Handle Stream, const Fill &Work) {
  const auto With = [&]<typename T>(const Function<void *, T, std::size_t, void *> &Set) {
    return callOn(Stream.Device, Set, Work.To.Address, load<T>(Work.Pattern),
                  Work.Bytes / sizeof(T), Stream.Native);
  };
  return Work.Pattern.size() == 1   ? With(Set8)
         : Work.Pattern.size() == 2 ? With(Set16)
                                    : With(Set32);
}

void CudaLikeDriver::hint(Handle Stream, const Hint &Work) {
  if (select(Stream.Device).failed())
    return;
  if (Work.Advice)
    attempt(Advise, Work.Address, Work.Bytes, *Work.Advice, Stream.Device);
  else
    attempt(Prefetch, Work.Address, Work.Bytes, Stream.Device, Stream.Native);
}

Result<bool> CudaLikeDriver::poll(const Function<void *> &Query, Handle Subject) {
  if (Status Selected = select(Subject.Device); Selected.failed())
    return Selected;
  const int Code = attempt(Query, Subject.Native);
  if (Code != 0 && Code != NotReady)
    return failure(Query.Name, Code);
  return Code == 0;
}

Result<bool> CudaLikeDriver::isIdle(Handle Stream) { return poll(StreamQuery, Stream); }

Status CudaLikeDriver::synchronize(Handle Stream) {
  return callOn(Stream.Device, StreamSynchronize, Stream.Native);
}

Status CudaLikeDriver::record(Handle Stream, Handle &Event, bool Timed) {
  if (!Event.Native) {
    void *Made = nullptr;
    if (Status Created = callOn(Stream.Device, EventCreate, &Made, Timed ? 0 : UntimedEvent);
        Created.failed())
      return Created;
    Event = {Stream.Device, Made};
  }
  return callOn(Stream.Device, EventRecord, Event.Native, Stream.Native);
}

Status CudaLikeDriver::orderAfter(Handle Stream, Handle Event) {
  return callOn(Stream.Device, StreamWait, Stream.Native, Event.Native, 0);
}

Result<bool> CudaLikeDriver::hasFired(Handle Event) { return poll(EventQuery, Event); }

Status CudaLikeDriver::wait(Handle Event) {
  return callOn(Event.Device, EventSynchronize, Event.Native);
}

void CudaLikeDriver::destroyEvent(Handle Event) {
  if (Event.Native)
    (void)release(EventDestroy, Event);
}

Result<float> CudaLikeDriver::millisecondsBetween(Handle From, Handle To) {
  float Interval = 0;
  return valueUnless(callOn(To.Device, EventInterval, &Interval, From.Native, To.Native), Interval);
}

Status CudaLikeDriver::beginCapture(Handle Stream) {
  return callOn(Stream.Device, CaptureBegin, Stream.Native, RelaxedCapture);
}

Result<CapturedNodes> CudaLikeDriver::captureTail(Handle Stream) {
  int State = 0;
  unsigned long long Serial = 0;
  void *Graph = nullptr, *const *First = nullptr;
  std::size_t Count = 0;
  if (Status Asked = callOn(Stream.Device, CaptureInfo, Stream.Native, &State, &Serial, &Graph,
                            &First, &Count);
      Asked.failed())
    return Asked;
  return CapturedNodes(First, First + Count);
}

Status CudaLikeDriver::setCaptureTail(Handle Stream, const CapturedNodes &Tail) {
  return callOn(Stream.Device, CaptureUpdate, Stream.Native, Tail.data(), Tail.size(), ReplaceTail);
}

Result<Handle> CudaLikeDriver::endCapture(Handle Stream) {
  void *Recorded = nullptr;
  if (Status Ended = callOn(Stream.Device, CaptureEnd, Stream.Native, &Recorded); Ended.failed())
    return Ended;
  Handle Runnable{Stream.Device};
  const Status Built = call(GraphInstantiate, &Runnable.Native, Recorded, 0);
  attempt(GraphDestroy, Recorded);
  return valueUnless(Built, Runnable);
}

Status CudaLikeDriver::replay(Handle Stream, Handle Graph) {
  return callOn(Stream.Device, GraphLaunch, Graph.Native, Stream.Native);
}

void CudaLikeDriver::destroyGraph(Handle Graph) { (void)release(GraphExecDestroy, Graph); }

} // namespace falx::gpu
