// Small data that a stream must read after the call that supplied it has returned.
#pragma once

#include "runtime/backends/gpu/GpuDriver.h"

#include <deque>
#include <vector>

namespace falx::gpu {

/// Serves one stream, whose callers serialize the calls. It never waits for the device, and holds
/// no memory until it is used.
class Uploads {
public:
  /// With `Reuses` false all data stays in place, for a graph to read at each replay.
  Uploads(GpuDriver &Driver, Handle Stream, bool Reuses)
      : Driver(Driver), Stream(Stream), Reuses(Reuses) {}
  Uploads(const Uploads &) = delete;
  /// No work that reads the data may be in flight.
  ~Uploads();

  /// Pinned memory, intact for the work that is added to the stream before the next call.
  Result<CopySide> reserve(std::size_t Bytes);
  /// Device memory, which lasts as long.
  Result<CopySide> reserveOnDevice(std::size_t Bytes);
  /// The address of a copy in device memory, which lasts as long.
  Result<void *> send(std::span<const std::byte> Data);

private:
  struct Block {
    void *Memory = nullptr;
    std::size_t Bytes = 0;
    /// Follows the last work that reads the block.
    Handle Event;
  };

  Status openBlock(std::size_t Bytes);

  GpuDriver &Driver;
  const Handle Stream;
  const bool Reuses;
  /// Oldest first. The last is being filled.
  std::deque<Block> Pinned;
  std::size_t Used = 0;
  /// A stream runs its work in order, so each piece of work can use the last block in turn. The
  /// smaller ones before it stay, since queued work may read them.
  std::vector<Block> OnDevice;
};

} // namespace falx::gpu
