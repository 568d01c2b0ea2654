// What the GPU back end needs from a vendor's library.
#pragma once

#include "runtime/backends/Backend.h"

#include <array>

namespace falx::gpu {

/// A stream, event, module, function or graph of the driver's.
struct Handle {
  DeviceId Device = 0;
  void *Native = nullptr;
};

struct DriverFacts : BackendFacts {
  DriverFacts() {
    PageableCopiesBlock = true;
    // HIP has as many hardware queues.
    ConcurrentStreams = 4;
  }

  /// GpuDriver::fill needs an address and a length that are multiples of this.
  std::size_t FillUnit = 1;
};

struct DeviceDescription {
  std::string Name;
  CodeTarget Target;
  /// The numbers, and the aspects that vary between GPUs. The back end fills in the rest.
  falx_device_facts Facts{};
};

struct FoundFunction {
  Handle Function;
  std::uint32_t MaxGroupSize = 0;
};

/// One call of a kernel, within every driver's limits.
struct KernelCall {
  void *Function = nullptr;
  std::array<std::uint32_t, 3> Blocks{};
  /// The first parameter. It also gives the block's size and its dynamic local memory.
  format::Grid Shape;
  /// The second parameter.
  std::span<const std::byte> Argument;
  /// All the blocks must be resident at once.
  bool IsCooperative = false;
  /// It may start before the stream's previous kernel has ended.
  bool MayStartEarly = false;
};

/// The driver's side of GraphCapture.
class GraphFunctions {
public:
  virtual Status beginCapture(Handle Stream) = 0;
  virtual Result<CapturedNodes> captureTail(Handle Stream) = 0;
  virtual Status setCaptureTail(Handle Stream, const CapturedNodes &Tail) = 0;
  virtual Result<Handle> endCapture(Handle Stream) = 0;
  virtual Status replay(Handle Stream, Handle Graph) = 0;
  virtual void destroyGraph(Handle Graph) = 0;

protected:
  ~GraphFunctions() = default;
};

/// The driver's side of NativeHandles.
class InteropFunctions {
public:
  virtual Result<void *> makeCurrent(DeviceId Device) = 0;
  virtual Result<DeviceId> deviceOfStream(void *Native) = 0;

protected:
  ~InteropFunctions() = default;
};

/// Each method is about one call of the library, and keeps no state of its own. Any thread may call
/// any of them. Unless a comment says otherwise they mean what Backend's methods do.
class GpuDriver {
public:
  virtual ~GpuDriver() = default;

  const DriverFacts &facts() const { return Facts; }
  /// Makes no context.
  virtual Result<DeviceDescription> describe(DeviceId Device) = 0;
  virtual Result<std::uint64_t> query(DeviceId Device, falx_query Question) = 0;

  virtual Result<void *> allocate(DeviceId Device, falx_usm_kind Kind, std::size_t Bytes) = 0;
  virtual Status deallocate(DeviceId Device, falx_usm_kind Kind, void *Memory) = 0;
  /// False for memory that the program got from the driver itself.
  virtual bool isPageable(DeviceId Device, const void *Address) = 0;
  virtual PeerSupport peerSupport(DeviceId, DeviceId) { return PeerSupport::None; }
  virtual bool enablePeerAccess(DeviceId Device, DeviceId Peer) = 0;

  virtual Result<std::string> assemble(DeviceId, std::string_view /*Code*/) {
    return std::string();
  }
  /// `Code` outlives the module.
  virtual Result<Handle> loadModule(DeviceId Device, const std::string &Code) = 0;
  virtual Status unloadModule(Handle Module) = 0;
  virtual Result<FoundFunction> findFunction(Handle Module, const char *Name) = 0;
  /// How many blocks each compute unit holds in a cooperative launch. Zero if there is none.
  virtual Result<int> cooperativeBlocks(Handle /*Function*/, std::uint32_t /*Threads*/,
                                        std::uint32_t /*LocalBytes*/) {
    return 0;
  }

  virtual Result<Handle> createStream(DeviceId Device, Priority Level) = 0;
  virtual Status destroyStream(Handle Stream) = 0;
  virtual Status launch(Handle Stream, const KernelCall &Call) = 0;
  virtual Status copy(Handle Stream, const CopySide &To, const CopySide &From,
                      std::size_t Bytes) = 0;
  /// By default, a copy for each row.
  virtual Status copyRows(Handle Stream, CopySide To, CopySide From, std::size_t RowBytes,
                          std::size_t Rows);
  /// The pattern has 1, 2 or 4 bytes, and the address is a multiple of that.
  virtual Status fill(Handle Stream, const Fill &Work) = 0;
  virtual void hint(Handle Stream, const Hint &Work) = 0;
  virtual Result<bool> isIdle(Handle Stream) = 0;
  virtual Status synchronize(Handle Stream) = 0;

  /// Makes the event if `Event` is empty. An event is always timed, or never.
  virtual Status record(Handle Stream, Handle &Event, bool Timed) = 0;
  virtual Status orderAfter(Handle Stream, Handle Event) = 0;
  virtual Result<bool> hasFired(Handle Event) = 0;
  /// Other threads may use the event meanwhile, and must not be held up.
  virtual Status wait(Handle Event) = 0;
  /// Does nothing to an empty handle.
  virtual void destroyEvent(Handle Event) = 0;
  /// Both events have fired. The result is negative if `To` did so first.
  virtual Result<float> millisecondsBetween(Handle From, Handle To) = 0;

  /// These are null if the library has no such thing.
  virtual GraphFunctions *graphs() { return nullptr; }
  virtual InteropFunctions *interop() { return nullptr; }

protected:
  DriverFacts Facts;
};

/// The same memory, further on.
inline CopySide advanced(CopySide Side, std::size_t Bytes) {
  Side.Address = static_cast<std::byte *>(Side.Address) + Bytes;
  return Side;
}

inline Status GpuDriver::copyRows(Handle Stream, CopySide To, CopySide From, std::size_t RowBytes,
                                  std::size_t Rows) {
  Status Outcome;
  for (std::size_t Row = 0; Row < Rows && !Outcome.failed(); ++Row)
    Outcome = copy(Stream, advanced(To, Row * To.RowPitch), advanced(From, Row * From.RowPitch),
                   RowBytes);
  return Outcome;
}

/// Each failure says why there is no device, and what to install.
using OpenedDriver = Result<std::unique_ptr<GpuDriver>>;
OpenedDriver openHip();
OpenedDriver openCuda();

} // namespace falx::gpu
