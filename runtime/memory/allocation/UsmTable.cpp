#include "runtime/memory/allocation/UsmTable.h"

#include "runtime/memory/allocation/Allocate.h"
#include "runtime/support/CheckedMode.h"

#include <bit>

namespace falx {

UsmTable::~UsmTable() {
  for (const auto &[Start, Leaked] : ByStart)
    Leaked.Dev->memory().release(Leaked.Block);
}

Result<void *> UsmTable::allocate(Context &Ctx, Device *Dev, falx_usm_kind Kind, std::size_t Bytes,
                                  std::size_t Alignment) {
  if (Kind == FALX_USM_HOST && !(Dev && Ctx.contains(*Dev)))
    Dev = &unwrap(Ctx.devices().front());
  if (Kind == FALX_USM_UNKNOWN || !Dev)
    return Status(FALX_ERRC_INVALID, "cannot allocate USM: the kind must be host, or else device "
                                     "or shared with a device");
  if (!Ctx.contains(*Dev))
    return Status(FALX_ERRC_INVALID,
                  std::string("cannot allocate USM: the context does not hold ") +
                      Dev->facts().name + ". Pass a context that does.");
  if (Bytes == 0 || (Alignment != 0 && !std::has_single_bit(Alignment)))
    return static_cast<void *>(nullptr);

  // A driver refuses device memory when there is none left, but lets the other kinds exhaust the
  // host. So a program that frees those faster than the device lets them go has to wait here.
  MemoryPool &Pool = Dev->memory();
  if (Kind != FALX_USM_DEVICE && Pool.deferredFrees().bytes() > 2 * Pool.spareLimit())
    Pool.deferredFrees().freeAll();
  const Result<AlignedBlock> Made =
      withRoomMade(Sched, *Dev, [&] { return allocateAligned(*Dev, Kind, Bytes, Alignment); });
  if (Made.status().code() == FALX_ERRC_MEMORY_ALLOCATION)
    return static_cast<void *>(nullptr);
  if (Made.failed())
    return Made.status();
  const std::lock_guard Lock(Mutex);
  ByStart.insert({reinterpret_cast<std::uintptr_t>(Made->Start),
                  {Made->Block, Bytes, Dev, Ctx.serial(), Sched.lastTicket()}});
  return static_cast<void *>(Made->Start);
}

std::optional<UsmTable::Allocation> UsmTable::remove(void *Start) {
  const std::lock_guard Lock(Mutex);
  const auto Removed = ByStart.extract(reinterpret_cast<std::uintptr_t>(Start));
  return Removed ? std::optional(Removed.mapped()) : std::nullopt;
}

void UsmTable::freeUnused(void *Memory) {
  if (const std::optional<Allocation> Freed = remove(Memory))
    Freed->Dev->memory().release(Freed->Block);
}

Status UsmTable::free(void *Memory) {
  if (!Memory)
    return Status::ok();
  const std::optional<Allocation> Found = remove(Memory);
  if (!Found)
    return {FALX_ERRC_INVALID, "cannot free USM: the pointer is not the start of an allocation. It "
                               "was freed already, or did not come from sycl::malloc."};
  const Allocation Freed = *Found;
  // SYCL forbids freeing memory that a command still uses. Programs do it all the same, because the
  // drivers' own free waits for the device.
  Sched.retirement().addBehindAllWork(
      Freed.Dev->platform(), Freed.MadeAfter,
      Owned::calling([Freed] { Freed.Dev->memory().release(Freed.Block); }));
  if (WantsChecks)
    Sched.retirement().collectAll();
  return Status::ok();
}

std::optional<UsmTable::Allocation> UsmTable::find(const void *Pointer) const {
  const auto Address = reinterpret_cast<std::uintptr_t>(Pointer);
  const std::shared_lock Lock(Mutex);
  auto After = ByStart.upper_bound(Address);
  if (After == ByStart.begin())
    return std::nullopt;
  const auto &[Start, Candidate] = *--After;
  return Address - Start < Candidate.Bytes ? std::optional(Candidate) : std::nullopt;
}

} // namespace falx
