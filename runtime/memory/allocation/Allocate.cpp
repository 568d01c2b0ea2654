#include "runtime/memory/allocation/Allocate.h"

#include <bit>

namespace falx {

Result<AlignedBlock> allocateAligned(Device &Dev, falx_usm_kind Kind, std::size_t Bytes,
                                     std::size_t Alignment) {
  Alignment = std::max(Alignment, BlockAlignment);
  assert(std::has_single_bit(Alignment));
  // The sum wraps only for a size that the pool refuses anyway.
  const std::size_t Padded = std::max(Bytes, Bytes + Alignment - BlockAlignment);
  const Result<MemoryBlock> Block = Dev.memory().allocate(Kind, Padded);
  if (Block.failed())
    return Block.status();
  void *Start = Block->Memory;
  std::size_t Room = Block->Bytes;
  std::align(Alignment, Bytes, Start, Room);
  return AlignedBlock{*Block, static_cast<std::byte *>(Start)};
}

} // namespace falx
