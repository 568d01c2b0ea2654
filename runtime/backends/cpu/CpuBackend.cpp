#include "runtime/backends/cpu/CpuBackend.h"

#include "runtime/backends/Common.h"
#include "runtime/backends/FreeList.h"
#include "runtime/backends/cpu/Machine.h"
#include "runtime/backends/cpu/Memory.h"
#include "runtime/backends/cpu/Module.h"
#include "runtime/backends/cpu/Pool.h"
#include "runtime/backends/cpu/check/Launch.h"
#include "runtime/support/CheckedMode.h"
#include "runtime/support/Fork.h"

#include <algorithm>
#include <cassert>
#include <cstdlib>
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

struct CpuMarker {
  StreamPoint At;
  std::uint64_t Time = 0;
  /// The caller, and for a timed marker also the operation that reads the clock.
  Atomic<unsigned> Owners = 0;
  FreeList<CpuMarker> *Home = nullptr;

  void release() {
    if (Owners.load(std::memory_order_acquire) == 1 || Owners.fetch_sub(1) == 1)
      Home->give(*this);
  }
};

void noteTime(const void *Argument, const format::Grid *, std::uint64_t, std::uint64_t, void *) {
  CpuMarker &Timed = **static_cast<CpuMarker *const *>(Argument);
  Timed.Time = nanoseconds();
  Timed.release();
}

constinit Routine TimeRoutine(noteTime, /*IsKernel=*/false);

unsigned usableCores(const Affinity &Cores, const GroupLimits &Limits) {
  return std::max(1u, std::min(Cores.count(), Limits.Cores.value_or(UINT32_MAX)));
}

class CpuBackend final : public Backend {
public:
  CpuBackend(unsigned ThreadCount, const Affinity &Cores, const GroupLimits &Limits)
      : Cores(Cores), Threads(ThreadCount, Cores) {
    Facts.Platform = {FALX_BACKEND_CPU, "Falx CPU", "Falx", FALX_VERSION};
    Facts.DeviceCount = 1;
    Facts.UsesHostMemory = !CheckedHeap;
    Facts.ConcurrentStreams = std::clamp(ThreadCount, 2u, 4u);
    Target = {std::string(format::CpuTriple), Chip.Level, Chip.Features};
    describeDevice(ThreadCount, Limits);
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
    if (void *Memory = CheckedHeap ? CheckedHeap->allocate(Kind, Bytes) : allocateMemory(Bytes))
      return Memory;
    return Status(FALX_ERRC_MEMORY_ALLOCATION,
                  "cannot allocate " + std::to_string(Bytes) + " bytes: out of memory");
  }

  Status deallocate(DeviceId, falx_usm_kind, void *Memory, std::size_t Bytes) override {
    CheckedHeap ? CheckedHeap->free(Memory) : freeMemory(Memory, Bytes);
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
    const std::lock_guard Guard(KernelsLock);
    Result<Routine *> Found = fromId<Module>(Id).find(Name);
    if (Found.failed())
      return Found.status();
    return LoadedKernel{toId<KernelId>(**Found), Compiled};
  }

  Result<StreamId> createStream(DeviceId, Priority) override {
    return toId<StreamId>(Streams.take());
  }

  Status destroyStream(StreamId Id) override {
    assert(fromId<CpuStream>(Id).isIdle());
    Streams.give(fromId<CpuStream>(Id));
    return Status::ok();
  }

  Status launch(StreamId Id, const Launch &Work) override {
    if (Work.Kernel->Facts.Flags & format::Checked)
      return check::launch(*this, Id, Work, CheckedHeap.get());
    const format::Grid &Shape = Work.Shape;
    std::uint64_t Units = 0;
    if (__builtin_mul_overflow(Shape.Extent[0], Shape.Extent[1], &Units) ||
        __builtin_mul_overflow(Units, Shape.Extent[2], &Units) || Units > INT64_MAX)
      return {FALX_ERRC_ND_RANGE, "the kernel's range has more than 2^63 items"};
    assert(Units != 0);

    CpuStream &Stream = fromId<CpuStream>(Id);
    // Without a grid, a small single task fits one cache line.
    const bool HasGrid = Work.Kind != FALX_KERNEL_SINGLE_TASK || Shape.Log;
    Operation &Added =
        Stream.append(fromId<Routine>(Work.Kernel->Id), Work.Argument.size(), HasGrid);
    const std::uint32_t PrivateBytes = Work.Kernel->Facts.PrivateBytes;
    Added.Units = Units;
    Added.WorkspaceBytes = format::cpuWorkspaceBytes(
        PrivateBytes, Shape.GroupSize[0] * Shape.GroupSize[1] * Shape.GroupSize[2]);
    Added.UnitsAreItems = Work.Kind == FALX_KERNEL_RANGE;
    Added.NeedsLargeStack = PrivateBytes > SmallPrivateBytes;
    if (HasGrid)
      std::memcpy(Added.grid(), &Shape, sizeof Shape);
    std::ranges::copy(Work.Argument, Added.argument());
    Threads.submit(Stream);
    return Status::ok();
  }

  Status copy(StreamId Id, const Copy &Work) override {
    if (CpuStream &Stream = fromId<CpuStream>(Id); addCopy(Stream, Work))
      Threads.submit(Stream);
    return Status::ok();
  }

  Status fill(StreamId Id, const Fill &Work) override {
    if (CpuStream &Stream = fromId<CpuStream>(Id); addFill(Stream, Work))
      Threads.submit(Stream);
    return Status::ok();
  }

  void hint(StreamId, const Hint &) override {}

  Result<bool> isIdle(StreamId Id) override { return poll(fromId<CpuStream>(Id).end()); }
  Status synchronize(StreamId Id) override { return await(fromId<CpuStream>(Id).end()); }

  Result<MarkerId> record(StreamId Id, bool Timed) override {
    CpuStream &Stream = fromId<CpuStream>(Id);
    CpuMarker &Made = Markers.take();
    Made.Home = &Markers;
    Made.At = Stream.end();
    const bool IsQueued = Timed && !Made.At.isReached();
    Made.Owners.store(1 + IsQueued, std::memory_order_relaxed);
    if (IsQueued) {
      ++Made.At.Count;
      new (Stream.append(TimeRoutine, sizeof(CpuMarker *)).argument()) CpuMarker *(&Made);
      Threads.submit(Stream);
    } else if (Timed) {
      Made.Time = nanoseconds();
    }
    return toId<MarkerId>(Made);
  }

  Status orderAfter(StreamId Id, MarkerId After) override {
    CpuStream &Held = fromId<CpuStream>(Id);
    if (const StreamPoint Until = fromId<CpuMarker>(After).At;
        Until.Stream != &Held && !Until.isReached()) {
      Held.appendHold(Until);
      Threads.submit(Held);
    }
    return Status::ok();
  }

  Result<bool> hasFired(MarkerId Id) override { return poll(fromId<CpuMarker>(Id).At); }
  Status wait(MarkerId Id) override { return await(fromId<CpuMarker>(Id).At); }
  void release(MarkerId Id) override { fromId<CpuMarker>(Id).release(); }

  Result<std::uint64_t> now(DeviceId) override { return nanoseconds(); }
  Result<std::uint64_t> firedAt(MarkerId Id) override { return fromId<CpuMarker>(Id).Time; }

private:
  void describeDevice(unsigned ThreadCount, const GroupLimits &Limits) {
    Device.name = Chip.Name.c_str();
    Device.vendor = Chip.Vendor.c_str();
    Device.driver_version = FALX_VERSION;
    Device.architecture = Target.Arch.c_str();
    Device.extensions = Device.built_in_kernels = "";
    Device.aspects = CommonAspects | aspectBits({FALX_ASPECT_CPU, FALX_ASPECT_HOST_DEBUGGABLE,
                                                 FALX_ASPECT_USM_ATOMIC_HOST_ALLOCATIONS,
                                                 FALX_ASPECT_USM_SHARED_ALLOCATIONS,
                                                 FALX_ASPECT_USM_ATOMIC_SHARED_ALLOCATIONS});
    // For programs that ask for a GPU by name, and need nothing that only a GPU has.
    if (const char *AsGpu = std::getenv("FALX_CPU_AS_GPU"); AsGpu && std::strcmp(AsGpu, "1") == 0)
      Device.aspects |= aspectBits({FALX_ASPECT_GPU});
    if (!CheckedHeap)
      Device.aspects |= aspectBits({FALX_ASPECT_USM_SYSTEM_ALLOCATIONS});
    const std::uint64_t Installed = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
    Device.global_memory_bytes = std::min(Installed, Limits.MemoryBytes.value_or(UINT64_MAX));
    Device.local_memory_bytes = format::CpuLocalBytes;
    Device.cache_bytes = std::max(::sysconf(_SC_LEVEL2_CACHE_SIZE), 0L);
    Device.cache_line_bytes = CacheLine;
    Device.vendor_id = Chip.VendorId;
    Device.compute_units = ThreadCount;
    Device.clock_mhz = clockMegahertz();
    Device.max_group_size = format::MaxGroupSize;
    std::ranges::fill(Device.max_group_extent, format::MaxGroupSize);
    Device.sub_group_sizes = 1 + 4 + 8 + 16 + 32 + 64;
    Device.default_sub_group_size = format::CpuDefaultSubGroupSize;
    Device.shares_host_memory = 1;
  }

  static Status takeFailure(CpuStream &Stream) {
    using enum CpuStream::Failure;
    if (Stream.Unreported.load(std::memory_order_relaxed) == None)
      return Status::ok();
    switch (Stream.Unreported.exchange(None)) {
    case NoWorkspace:
      return {FALX_ERRC_MEMORY_ALLOCATION,
              "a kernel did not run: there is no memory for its work-items' private variables; use "
              "smaller work-groups or smaller private arrays"};
    case Forked:
      return {FALX_ERRC_RUNTIME, "work that was unfinished when the process forked did not finish "
                                 "in the child. Wait for it before the fork."};
    case None:
      break;
    }
    return Status::ok();
  }

  static Result<bool> poll(StreamPoint At) {
    if (!At.isReached())
      return false;
    if (Status Failure = takeFailure(*At.Stream); Failure.failed())
      return Failure;
    return true;
  }

  Status await(StreamPoint At) {
    Threads.wait(At);
    return takeFailure(*At.Stream);
  }

  void lockLists() { std::lock(KernelsLock, Markers.mutex(), Streams.mutex()); }
  void unlockLists() {
    for (std::mutex *Each : {&KernelsLock, &Markers.mutex(), &Streams.mutex()})
      Each->unlock();
  }

  /// The pool's threads are gone, and may have held its locks. So it is replaced, not destroyed.
  void restartInChild() {
    unlockLists();
    for (const std::unique_ptr<CpuStream> &Each : Streams.all())
      Each->restartAfterFork();
    std::construct_at(&Threads, Device.compute_units, Cores);
  }

  const Processor Chip = describeProcessor();
  /// In the checked mode, all of the device's memory.
  const std::unique_ptr<check::Heap> CheckedHeap =
      WantsChecks ? std::make_unique<check::Heap>() : nullptr;
  BackendFacts Facts;
  CodeTarget Target;
  falx_device_facts Device{};
  FreeList<CpuMarker> Markers;
  FreeList<CpuStream> Streams;
  /// Guards every module's table of kernels.
  std::mutex KernelsLock;
  const Affinity Cores;
  /// After the streams, so that its threads end before those do.
  Pool Threads;
  const ForkHooks OnFork{{.Before = [this] { lockLists(); },
                          .InParent = [this] { unlockLists(); },
                          .InChild = [this] { restartInChild(); }}};
};

} // namespace

std::unique_ptr<Backend> open(unsigned ThreadCount) {
  const Affinity Cores;
  const GroupLimits Limits = readGroupLimits();
  return std::make_unique<CpuBackend>(ThreadCount ? ThreadCount : usableCores(Cores, Limits), Cores,
                                      Limits);
}

} // namespace falx::cpu
