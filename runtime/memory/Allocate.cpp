#include "runtime/memory/Allocate.h"

#include "runtime/platform/Runtime.h"
#include "runtime/scheduler/Scheduler.h"

namespace falx {

static Result<MemoryBlock> allocateOrReclaim(Device &Where, falx_usm_kind Kind, std::size_t Bytes) {
  Retirement &Retired = Where.platform().runtime().scheduler().retirement();
  Retired.collect(1);
  Result<MemoryBlock> Block = Where.memory().allocate(Kind, Bytes);
  if (Block.status().code() != FALX_ERRC_MEMORY_ALLOCATION)
    return Block;
  Retired.collectAll();
  return Where.memory().allocate(Kind, Bytes);
}

Result<AlignedBlock> allocateAligned(Device &Where, falx_usm_kind Kind, std::size_t Bytes,
                                     std::size_t Alignment) {
  Alignment = std::max(Alignment, BlockAlignment);
  // The sum wraps only for a size that the pool refuses anyway.
  const std::size_t Padded = std::max(Bytes, Bytes + Alignment - BlockAlignment);
  const Result<MemoryBlock> Block = allocateOrReclaim(Where, Kind, Padded);
  if (Block.failed())
    return Block.status();
  void *Start = Block->Memory;
  std::size_t Room = Block->Bytes;
  std::align(Alignment, Bytes, Start, Room);
  return AlignedBlock{*Block, static_cast<std::byte *>(Start)};
}

} // namespace falx
