// What the runtime needs from a kind of device.
#pragma once

#include "format/Image.h"
#include "format/Launch.h"
#include "runtime/support/Status.h"

#include <falx/device.h>
#include <falx/memory.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace falx {

/// A device's index within its back end.
using DeviceId = unsigned;

// Opaque to all but the back end that made them, and never zero. Each knows its device.
enum class StreamId : std::uintptr_t {};
enum class MarkerId : std::uintptr_t {};
enum class ModuleId : std::uintptr_t {};
enum class KernelId : std::uintptr_t {};
enum class GraphId : std::uintptr_t {};
/// The driver's nodes within one capture.
using CapturedNodes = std::vector<void *>;

struct BackendFacts {
  falx_platform_facts Platform{};
  unsigned DeviceCount = 0;
  /// Kernels can use any host address, so a buffer needs no copy on the device.
  bool UsesHostMemory = false;
  /// A copy from or to pageable memory blocks its caller until the stream reaches it.
  bool PageableCopiesBlock = false;
  /// So does a copy between two host allocations.
  bool HostCopiesBlock = false;
  /// So does a copy between a shared allocation and a host or shared one.
  bool SharedCopiesBlock = false;
  /// So does a prefetch.
  bool PrefetchBlocks = false;
  /// A stream can wait for another device's marker. Otherwise Backend::orderAfter waits for such a
  /// marker on the calling thread.
  bool OrdersAcrossDevices = true;
  /// A read just beyond a work-group's local memory loses the device.
  bool FaultsBeyondLocalMemory = false;
  /// How many streams of one device can usefully run side by side.
  unsigned ConcurrentStreams = 1;

  /// Whether a copy between these kinds of memory blocks its caller.
  bool copyBlocks(falx_usm_kind To, falx_usm_kind From) const {
    if (To == FALX_USM_UNKNOWN || From == FALX_USM_UNKNOWN)
      return PageableCopiesBlock;
    if (To == FALX_USM_DEVICE || From == FALX_USM_DEVICE)
      return false;
    return To == FALX_USM_HOST && From == FALX_USM_HOST ? HostCopiesBlock : SharedCopiesBlock;
  }
};

/// The code that a device runs, in the terms of format/Image.h.
struct CodeTarget {
  std::string Triple;
  std::string Arch;
  /// CPU only: the extensions of this machine's x86-64 level.
  std::string Features;
  /// AMD only: the newest code object version that the driver loads, or 0 for any.
  unsigned NewestCodeObject = 0;
};

class KernelVariants;

struct LoadedKernel {
  KernelId Id{};
  format::KernelFacts Facts;
  std::uint32_t MaxGroupSize = format::MaxGroupSize;
  /// The loader sets this: the device globals whose addresses end the argument, split by spaces.
  std::string_view Globals = {};
  /// Set before the first launch, if the kernel can be specialised. Back ends do not use it.
  mutable KernelVariants *Variants = nullptr;
};

/// The caller has checked the shape and the local memory against the kernel and the device.
struct Launch {
  const LoadedKernel *Kernel = nullptr;
  falx_kernel_kind Kind = FALX_KERNEL_SINGLE_TASK;
  /// The back end sets First, and GroupSize for a range kernel.
  format::Grid Shape;
  std::span<const std::byte> Argument;
  /// The work-groups may wait for each other. They are no more than Backend::residentGroups.
  bool SyncsGroups = false;
};

/// One end of a copy.
struct CopySide {
  void *Address = nullptr;
  /// FALX_USM_UNKNOWN is pageable host memory.
  falx_usm_kind Kind = FALX_USM_UNKNOWN;
  /// The owner of device memory.
  DeviceId Device = 0;
  std::size_t RowPitch = 0;
  std::size_t SlicePitch = 0;
};

/// No extent is zero.
struct Copy {
  CopySide To, From;
  std::size_t RowBytes = 0;
  std::size_t Rows = 1;
  std::size_t Slices = 1;
};

/// Sets device, shared, host or pageable memory to a whole number of patterns.
struct Fill {
  CopySide To;
  std::size_t Bytes = 0;
  std::span<const std::byte> Pattern;
};

struct Hint {
  const void *Address = nullptr;
  std::size_t Bytes = 0;
  /// The driver's own advice value. Without one the hint is a prefetch.
  std::optional<int> Advice;
};

enum class Priority { Normal, Low, High };

/// What a device's kernels can do with another's memory. Each includes the one before.
enum class PeerSupport { None, Access, Atomics };

/// Records a stream's work as a graph of the driver's, which one call then replays.
class GraphCapture {
public:
  /// Until endCapture the stream records its work and does not run it. It takes only launches, and
  /// copies and fills that do not block.
  virtual Status beginCapture(StreamId Stream) = 0;
  /// What the stream's next captured work will follow: at first nothing, and then the latest work.
  virtual Result<CapturedNodes> captureTail(StreamId Stream) = 0;
  /// Changes that. Kernels with format::IndirectArgument must still follow one another.
  virtual Status setCaptureTail(StreamId Stream, const CapturedNodes &Tail) = 0;
  /// Ends the capture even if it fails.
  virtual Result<GraphId> endCapture(StreamId Stream) = 0;
  /// Adds the recorded work to any stream of the same device. Replays of one graph must be ordered.
  virtual Status replay(StreamId Stream, GraphId Graph) = 0;
  /// No replay may be running or queued.
  virtual void destroyGraph(GraphId Graph) = 0;

protected:
  ~GraphCapture() = default;
};

/// The driver's own objects, for programs that call HIP or CUDA themselves.
class NativeHandles {
public:
  /// Makes the device the calling thread's current one. The value is its context, if it has one.
  virtual Result<void *> makeCurrent(DeviceId Device) = 0;
  virtual void *nativeStream(StreamId Stream) = 0;
  virtual void *nativeMarker(MarkerId Marker) = 0;
  /// For the null stream, the calling thread's current device.
  virtual Result<DeviceId> deviceOfStream(void *Native) = 0;
  /// Backend::destroyStream and Backend::release leave the native object to its owner.
  virtual Result<StreamId> adoptStream(DeviceId Device, void *Native) = 0;
  virtual Result<MarkerId> adoptMarker(DeviceId Device, void *Native) = 0;

protected:
  ~NativeHandles() = default;
};

/// Any thread may call any method. Failures are returned, never thrown. Only `wait` and
/// `synchronize` await the device, unless a comment says otherwise.
///
/// Callers serialize the calls that add work to one stream, but may query or wait on it meanwhile.
/// A copy, fill or hint that blocks is exempt, so that no lock need be held across it.
class Backend {
public:
  virtual ~Backend() = default;

  virtual const BackendFacts &facts() const = 0;
  /// These two make no driver context.
  virtual const falx_device_facts &deviceFacts(DeviceId Device) const = 0;
  virtual const CodeTarget &codeTarget(DeviceId Device) const = 0;
  virtual Result<std::uint64_t> query(DeviceId Device, falx_query Question) = 0;

  /// Aligned to at least 256 bytes. Host memory serves every device of the back end.
  virtual Result<void *> allocate(DeviceId Device, falx_usm_kind Kind, std::size_t Bytes) = 0;
  /// May wait for all work on the device.
  virtual Status deallocate(DeviceId Device, falx_usm_kind Kind, void *Memory,
                            std::size_t Bytes) = 0;
  /// Makes no driver context. The devices differ.
  virtual PeerSupport peerSupport(DeviceId, DeviceId) { return PeerSupport::None; }
  /// Whether a stream of `Device` can now reach the device memory of `Peer`. May be repeated.
  virtual bool enablePeerAccess(DeviceId Device, DeviceId Peer) = 0;

  /// Has the driver turn an image's payload into machine code, without holding up launches as
  /// loadModule may. The result is empty if the payload is machine code already.
  virtual Result<std::string> assemble(DeviceId, std::string_view /*Code*/) {
    return std::string();
  }
  /// `Code` is the payload of a verified image for codeTarget, or what `assemble` made of it. It is
  /// not used after the call.
  virtual Result<ModuleId> loadModule(DeviceId Device, std::string_view Code) = 0;
  /// None of the module's kernels may be running or queued.
  virtual Status unloadModule(ModuleId Module) = 0;
  virtual Result<LoadedKernel> findKernel(ModuleId Module, const char *Name,
                                          const format::KernelFacts &Facts) = 0;

  /// How many work-groups a launch with SyncsGroups may have. The caller has checked that one fits.
  virtual Result<std::uint64_t> residentGroups(DeviceId, const LoadedKernel &,
                                               std::uint32_t /*GroupItems*/,
                                               std::uint32_t /*LocalBytes*/) {
    return std::uint64_t{1};
  }

  /// A stream runs its work in order.
  virtual Result<StreamId> createStream(DeviceId Device, Priority Level) = 0;
  /// The stream must be idle.
  virtual Status destroyStream(StreamId Stream) = 0;
  /// Copies the argument before returning.
  virtual Status launch(StreamId Stream, const Launch &Work) = 0;
  /// See BackendFacts::copyBlocks.
  virtual Status copy(StreamId Stream, const Copy &Work) = 0;
  /// Copies the pattern before returning. Blocks only on pageable memory, as a copy does.
  virtual Status fill(StreamId Stream, const Fill &Work) = 0;
  /// A hint that the driver refuses is ignored. See BackendFacts::PrefetchBlocks.
  virtual void hint(StreamId Stream, const Hint &Work) = 0;
  /// Whether the work added before the call is done.
  virtual Result<bool> isIdle(StreamId Stream) = 0;
  /// Awaits the work added before the call.
  virtual Status synchronize(StreamId Stream) = 0;

  /// The caller owns the marker, which fires once the stream's earlier work is done.
  virtual Result<MarkerId> record(StreamId Stream, bool Timed) = 0;
  /// Holds the stream's later work until `Marker`, from any device of this back end, fires.
  virtual Status orderAfter(StreamId Stream, MarkerId Marker) = 0;
  virtual Result<bool> hasFired(MarkerId Marker) = 0;
  virtual Status wait(MarkerId Marker) = 0;
  /// Allowed before the marker fires, and while streams are ordered after it.
  virtual void release(MarkerId Marker) = 0;

  /// The device's clock, in nanoseconds. May take a round trip to the device.
  virtual Result<std::uint64_t> now(DeviceId Device) = 0;
  /// When a timed marker fired, on that clock. `now` must be called before the first is recorded.
  virtual Result<std::uint64_t> firedAt(MarkerId Marker) = 0;

  /// These are null if the driver has no such thing, and otherwise last as long as the back end.
  virtual GraphCapture *graphCapture() { return nullptr; }
  virtual NativeHandles *nativeHandles() { return nullptr; }
};

/// Opens a driver. The failure says why there is no device, and what to install.
Result<std::unique_ptr<Backend>> openBackend(falx_backend Kind);

} // namespace falx
