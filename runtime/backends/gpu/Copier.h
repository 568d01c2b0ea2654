// Copies of any shape, between any two kinds of memory.
#pragma once

#include "runtime/backends/FreeList.h"
#include "runtime/backends/gpu/GpuDriver.h"

namespace falx::gpu {

/// Serves the streams of one device, from any thread.
///
/// A driver moves pageable memory no faster than one core can copy or pin it. So several threads
/// take a long copy in pieces, each through a pinned buffer of its own. Such a copy blocks,
/// so its caller holds no lock, and neither does the copier while it waits.
class Copier {
public:
  Copier(GpuDriver &Driver, DeviceId Device) : Driver(Driver), Device(Device) {}
  ~Copier();

  Status add(Handle Stream, const Copy &Work);

private:
  struct PinnedBuffer {
    void *Memory = nullptr;
    Handle Event;
  };

  bool isWorthStaging(const Copy &Work);
  Status stage(Handle Stream, const Copy &Work);
  Status movePiece(Handle Stream, const Copy &Work, std::size_t Offset, PinnedBuffer &Through);

  GpuDriver &Driver;
  const DeviceId Device;
  FreeList<PinnedBuffer> PinnedBuffers;
};

} // namespace falx::gpu
