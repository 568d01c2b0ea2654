#include "runtime/submit/SpareLocalMemory.h"

#include "runtime/submit/Slots.h"

#include <ranges>

namespace falx {

/// Whether the last local accessor that the kernel holds is also the last in memory.
static bool endsInOrder(const falx_kernel_command &Wanted) {
  const falx_kernel_record &Record = *Wanted.record;
  for (const falx_slot_record &Slot :
       std::span(Record.slots, Record.slot_count) | std::views::reverse) {
    if (Slot.kind != FALX_SLOT_LOCAL_ACCESSOR)
      continue;
    const auto Last = readSlot<falx_local_slot>(Wanted.argument, Slot.offset);
    return Last.offset + Last.size == Wanted.local_bytes;
  }
  return true;
}

std::uint32_t spareLocalBytes(const falx_kernel_command &Wanted, const LoadedKernel &Kernel,
                              const Device &Dev) {
  if (!Dev.backend().facts().FaultsBeyondLocalMemory || Wanted.local_bytes == 0 ||
      endsInOrder(Wanted))
    return 0;
  const std::size_t Items = Wanted.group_size[0] * Wanted.group_size[1] * Wanted.group_size[2];
  const auto ResidentWith = [&](std::uint32_t Spare) {
    const Result<std::uint64_t> Groups =
        Dev.backend().residentGroups(Dev.id(), Kernel, Items, Wanted.local_bytes + Spare);
    return Groups.failed() ? 0 : *Groups;
  };
  const std::size_t Room =
      Dev.facts().local_memory_bytes - Kernel.Facts.StaticLocalBytes - Wanted.local_bytes;
  const std::uint64_t Resident = ResidentWith(0);
  for (const std::uint32_t Spare : {1024, 256})
    if (Spare <= Room && ResidentWith(Spare) == Resident)
      return Spare;
  return 0;
}

} // namespace falx
