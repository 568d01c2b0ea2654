// What the GPU back end's handles point to, and the state that its parts share.
#pragma once

#include "runtime/backends/Common.h"
#include "runtime/backends/gpu/Clock.h"
#include "runtime/backends/gpu/Copier.h"
#include "runtime/backends/gpu/Uploads.h"
#include "runtime/support/Fork.h"

namespace falx::gpu {

struct GpuMarker {
  /// `Untimed`, the event of `Timed`, or an event of the program's.
  Handle Event;
  /// Stays with the marker when that is used again.
  Handle Untimed;
  std::shared_ptr<Clock::Stamp> Timed;
};

struct Gpu {
  Gpu(GpuDriver &Driver, DeviceId Id, DeviceDescription Given);

  DeviceDescription About;
  Copier Copies;
  Clock Time;
  FreeList<GpuMarker> Markers;
};

struct GpuStream {
  GpuStream(GpuDriver &Driver, Gpu &Device, Handle Native, bool IsOwned)
      : Device(Device), Native(Native), IsOwned(IsOwned),
        OwnUploads(Driver, Native, /*Reuses=*/true) {}

  Uploads &uploads() { return CapturedUploads ? *CapturedUploads : OwnUploads; }

  Gpu &Device;
  const Handle Native;
  /// False for a stream of the program's.
  const bool IsOwned;
  /// Held from reserving an upload until the work that reads it has been added.
  std::mutex UploadsLock;
  Uploads OwnUploads;
  /// Set during a capture, and then handed to the graph.
  std::unique_ptr<Uploads> CapturedUploads;
};

/// An open driver and its GPUs.
struct GpuSet {
  GpuSet(std::unique_ptr<GpuDriver> Opened, std::vector<DeviceDescription> Found);
  ~GpuSet();

  const std::unique_ptr<GpuDriver> Driver;
  std::vector<std::unique_ptr<Gpu>> Gpus;

  /// A driver's threads and pinned memory do not survive a fork, and the objects above may have
  /// been locked then. So a child touches none of them: calls fail, and releases do nothing.
  bool IsInForkedChild = false;
  const ForkHooks OnFork{{.InChild = [this] { IsInForkedChild = true; }}};
};

/// How a call fails in a forked child.
Status refusalAfterFork();

inline Handle nativeOf(StreamId Id) { return fromId<GpuStream>(Id).Native; }
inline Handle nativeOf(MarkerId Id) { return fromId<GpuMarker>(Id).Event; }

} // namespace falx::gpu
