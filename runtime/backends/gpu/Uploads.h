// Small data that a stream must read after the call that supplied it has returned.
#pragma once

#include "runtime/backends/gpu/Driver.h"

#include <deque>
#include <vector>

namespace falx::gpu {

/// Serves one stream, whose callers serialize the calls. It never waits for the device, and holds
/// no memory until it is used.
class Uploads {
public:
  /// With `Reuses` false all data stays in place, for a graph to read at each replay.
  Uploads(Driver &Api, Handle Stream, bool Reuses) : Api(Api), Stream(Stream), Reuses(Reuses) {}
  Uploads(const Uploads &) = delete;
  /// No work that reads the data may be in flight.
  ~Uploads();

  /// Pinned memory, intact for the work that is added to the stream before the next call.
  Result<CopySide> reserve(std::size_t Bytes);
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

  Driver &Api;
  const Handle Stream;
  const bool Reuses;
  /// Oldest first. The last is being filled.
  std::deque<Block> Pinned;
  std::size_t Used = 0;
  /// The stream's order lets every copy land in the last. Earlier work may read the smaller ones.
  std::vector<Block> Landings;
};

} // namespace falx::gpu
