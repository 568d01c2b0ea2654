#include "runtime/backends/cpu/CpuBackend.h"

#include "runtime/backends/Common.h"
#include "runtime/backends/Recycler.h"
#include "runtime/backends/cpu/Machine.h"
#include "runtime/backends/cpu/Memory.h"
#include "runtime/backends/cpu/Module.h"
#include "runtime/backends/cpu/Pool.h"
#include "runtime/backends/cpu/check/Launch.h"
#include "runtime/support/CheckedMode.h"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <unistd.h>

namespace falx::cpu {
namespace {

/// A kernel with more private memory than this stays off the stacks of the program's threads.
constexpr std::uint32_t SmallPrivateBytes = 4096;

std::uint64_t nanoseconds() {
  timespec Time{};
  ::clock_gettime(CLOCK_MONOTONIC, &Time);
  return Time.tv_sec * std::uint64_t{1'000'000'000} + Time.tv_nsec;
}

struct Marker {
  Point At;
  std::uint64_t Time = 0;
  /// The caller, and the command that takes the time.
  std::atomic<unsigned> Owners = 0;
  Recycler<Marker> *Home = nullptr;

  void release() {
    if (Owners.load(std::memory_order_acquire) == 1 || --Owners == 0)
      Home->give(*this);
  }
};

constinit Routine Stamper([](const void *Argument, const format::Grid *, std::uint64_t,
                             std::uint64_t, void *) {
  Marker &Timed = **static_cast<Marker *const *>(Argument);
  Timed.Time = nanoseconds();
  Timed.release();
});

unsigned usableCores(const Affinity &Where, const GroupLimits &Limits) {
  return std::max(1u, std::min(Where.count(), Limits.Cores.value_or(UINT32_MAX)));
}

class CpuBackend final : public Backend {
public:
  CpuBackend(unsigned Threads, const Affinity &Where, const GroupLimits &Limits)
      : Threads(Threads, Where) {
    Facts.Platform = {FALX_BACKEND_CPU, "Falx CPU", "Falx", FALX_VERSION};
    Facts.DeviceCount = 1;
    Facts.UsesHostMemory = !Strict;
    Facts.ConcurrentStreams = std::clamp(Threads, 2u, 4u);
    Target = {std::string(format::CpuTriple), Chip.Level, Chip.Features};
    describeDevice(Threads, Limits);
  }

  const BackendFacts &facts() const override { return Facts; }
  const falx_device_facts &deviceFacts(DeviceId) const override { return Device; }
  const CodeTarget &codeTarget(DeviceId) const override { return Target; }

  Result<std::uint64_t> query(DeviceId, falx_query Question) override {
    if (Question == FALX_QUERY_FREE_MEMORY)
      if (const std::uint64_t Bytes = availableMemory())
        return std::min(Bytes, Device.global_memory_bytes);
    return unanswerable();
  }

  Result<void *> allocate(DeviceId, falx_usm_kind Kind, std::size_t Bytes) override {
    if (void *Memory = Strict ? Strict->allocate(Kind, Bytes) : allocateMemory(Bytes))
      return Memory;
    return Status(FALX_ERRC_MEMORY_ALLOCATION,
                  "cannot allocate " + std::to_string(Bytes) + " bytes: out of memory");
  }

  Status deallocate(DeviceId, falx_usm_kind, void *Memory, std::size_t Bytes) override {
    Strict ? Strict->free(Memory) : freeMemory(Memory, Bytes);
    return Status::ok();
  }

  bool enablePeerAccess(DeviceId, DeviceId) override { return true; }

  Result<ModuleId> loadModule(DeviceId, std::string_view Code) override {
    Result<std::unique_ptr<Module>> Loaded = Module::load(Code);
    if (Loaded.failed())
      return Loaded.status();
    return toId<ModuleId>(*Loaded->release());
  }

  Status unloadModule(ModuleId Id) override {
    delete &fromId<Module>(Id);
    return Status::ok();
  }

  Result<LoadedKernel> findKernel(ModuleId Id, const char *Name,
                                  const format::KernelFacts &Compiled) override {
    Result<Routine *> Found = fromId<Module>(Id).find(Name);
    if (Found.failed())
      return Found.status();
    return LoadedKernel{toId<KernelId>(**Found), Compiled};
  }

  Result<StreamId> createStream(DeviceId, Priority) override {
    return toId<StreamId>(Streams.take());
  }

  Status destroyStream(StreamId Id) override {
    Streams.give(fromId<Stream>(Id));
    return Status::ok();
  }

  Status launch(StreamId Id, const Launch &Work) override {
    if (Work.Kernel->Facts.Flags & format::Checked)
      return check::launch(*this, Id, Work, Strict.get());
    const format::Grid &Shape = Work.Shape;
    std::uint64_t Units = 0;
    if (__builtin_mul_overflow(Shape.Extent[0], Shape.Extent[1], &Units) ||
        __builtin_mul_overflow(Units, Shape.Extent[2], &Units) || Units > INT64_MAX)
      return {FALX_ERRC_ND_RANGE, "the kernel's range has more than 2^63 items"};

    Stream &To = fromId<Stream>(Id);
    // A plain single task then fits one cache line.
    const bool HasGrid = Work.Kind != FALX_KERNEL_SINGLE_TASK || Shape.Log;
    Command &Added = To.append(fromId<Routine>(Work.Kernel->Id), Work.Argument.size(), HasGrid);
    const std::uint32_t PrivateBytes = Work.Kernel->Facts.PrivateBytes;
    Added.Units = Units;
    Added.WorkspaceBytes = format::cpuWorkspaceBytes(
        PrivateBytes, Shape.GroupSize[0] * Shape.GroupSize[1] * Shape.GroupSize[2]);
    Added.UnitsAreItems = Work.Kind == FALX_KERNEL_RANGE;
    Added.NeedsLargeStack = PrivateBytes > SmallPrivateBytes;
    if (HasGrid)
      std::memcpy(Added.grid(), &Shape, sizeof Shape);
    std::ranges::copy(Work.Argument, Added.argument());
    Threads.submit(To);
    return Status::ok();
  }

  Status copy(StreamId Id, const Copy &Work) override {
    if (Stream &To = fromId<Stream>(Id); addCopy(To, Work))
      Threads.submit(To);
    return Status::ok();
  }

  Status fill(StreamId Id, const Fill &Work) override {
    if (Stream &To = fromId<Stream>(Id); addFill(To, Work))
      Threads.submit(To);
    return Status::ok();
  }

  void hint(StreamId, const Hint &) override {}

  Result<bool> isIdle(StreamId Id) override { return poll(fromId<Stream>(Id).end()); }
  Status synchronize(StreamId Id) override { return await(fromId<Stream>(Id).end()); }

  Result<MarkerId> record(StreamId Id, bool Timed) override {
    Stream &On = fromId<Stream>(Id);
    Marker &Made = Markers.take();
    Made.Home = &Markers;
    Made.At = On.end();
    const bool IsQueued = Timed && !Made.At.isReached();
    Made.Owners.store(1 + IsQueued, std::memory_order_relaxed);
    if (IsQueued) {
      ++Made.At.Count;
      new (On.append(Stamper, sizeof(Marker *)).argument()) Marker *(&Made);
      Threads.submit(On);
    } else if (Timed) {
      Made.Time = nanoseconds();
    }
    return toId<MarkerId>(Made);
  }

  Status orderAfter(StreamId Id, MarkerId After) override {
    Stream &Held = fromId<Stream>(Id);
    if (const Point Until = fromId<Marker>(After).At; Until.On != &Held && !Until.isReached()) {
      Held.appendHold(Until);
      Threads.submit(Held);
    }
    return Status::ok();
  }

  Result<bool> hasFired(MarkerId Id) override { return poll(fromId<Marker>(Id).At); }
  Status wait(MarkerId Id) override { return await(fromId<Marker>(Id).At); }
  void release(MarkerId Id) override { fromId<Marker>(Id).release(); }

  Result<std::uint64_t> now(DeviceId) override { return nanoseconds(); }
  Result<std::uint64_t> firedAt(MarkerId Id) override { return fromId<Marker>(Id).Time; }

private:
  void describeDevice(unsigned Cores, const GroupLimits &Limits) {
    Device.name = Chip.Name.c_str();
    Device.vendor = Chip.Vendor.c_str();
    Device.driver_version = FALX_VERSION;
    Device.architecture = Target.Arch.c_str();
    Device.extensions = Device.built_in_kernels = "";
    Device.aspects = CommonAspects | aspectBits({FALX_ASPECT_CPU, FALX_ASPECT_HOST_DEBUGGABLE,
                                                 FALX_ASPECT_USM_ATOMIC_HOST_ALLOCATIONS,
                                                 FALX_ASPECT_USM_SHARED_ALLOCATIONS,
                                                 FALX_ASPECT_USM_ATOMIC_SHARED_ALLOCATIONS});
    if (!Strict)
      Device.aspects |= aspectBits({FALX_ASPECT_USM_SYSTEM_ALLOCATIONS});
    const std::uint64_t Installed = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
    Device.global_memory_bytes = std::min(Installed, Limits.MemoryBytes.value_or(UINT64_MAX));
    Device.local_memory_bytes = format::CpuLocalBytes;
    Device.cache_bytes = std::max(::sysconf(_SC_LEVEL2_CACHE_SIZE), 0L);
    Device.cache_line_bytes = CacheLine;
    Device.vendor_id = Chip.VendorId;
    Device.compute_units = Cores;
    Device.clock_mhz = clockMegahertz();
    Device.max_group_size = format::MaxGroupSize;
    std::ranges::fill(Device.max_group_extent, format::MaxGroupSize);
    Device.sub_group_sizes = 1 + 4 + 8 + 16 + 32 + 64;
    Device.default_sub_group_size = format::CpuDefaultSubGroupSize;
    Device.shares_host_memory = 1;
  }

  static Status takeFailure(Stream &On) {
    if (!On.LackedMemory.load(std::memory_order_relaxed) || !On.LackedMemory.exchange(false))
      return Status::ok();
    return {FALX_ERRC_MEMORY_ALLOCATION,
            "a kernel did not run: there is no memory for its work-items' private variables; use "
            "smaller work-groups or smaller private arrays"};
  }

  static Result<bool> poll(Point At) {
    if (!At.isReached())
      return false;
    if (Status Failure = takeFailure(*At.On); Failure.failed())
      return Failure;
    return true;
  }

  Status await(Point At) {
    Threads.wait(At);
    return takeFailure(*At.On);
  }

  const Processor Chip = describeProcessor();
  /// In the checked mode, all of the device's memory.
  const std::unique_ptr<check::Heap> Strict =
      WantsChecks ? std::make_unique<check::Heap>() : nullptr;
  BackendFacts Facts;
  CodeTarget Target;
  falx_device_facts Device{};
  Recycler<Marker> Markers;
  Recycler<Stream> Streams;
  /// Last, so that its threads end before the streams do.
  Pool Threads;
};

} // namespace

std::unique_ptr<Backend> open(unsigned Threads) {
  const Affinity Where;
  const GroupLimits Limits = readGroupLimits();
  return std::make_unique<CpuBackend>(Threads ? Threads : usableCores(Where, Limits), Where,
                                      Limits);
}

} // namespace falx::cpu
