// Copies of any shape, between any two kinds of memory.
#pragma once

#include "runtime/backends/Recycler.h"
#include "runtime/backends/gpu/Driver.h"

namespace falx::gpu {

/// Serves the streams of one device, from any thread.
///
/// A driver moves pageable memory no faster than one core can copy or pin it. So several threads
/// take a long copy in pieces, each through a pinned buffer of its own.
class Copier {
public:
  Copier(Driver &Api, DeviceId Device) : Api(Api), Device(Device) {}
  ~Copier();

  Status add(Handle Stream, const Copy &Work);

private:
  struct Bounce {
    void *Memory = nullptr;
    Handle Event;
  };

  bool isWorthStaging(const Copy &Work);
  Status stage(Handle Stream, const Copy &Work);
  Status movePiece(Handle Stream, const Copy &Work, std::size_t Offset, Bounce &Through);

  Driver &Api;
  const DeviceId Device;
  Recycler<Bounce> Bounces;
};

} // namespace falx::gpu
