#include "runtime/memory/UsmTable.h"

#include "runtime/memory/Allocate.h"
#include "runtime/platform/Runtime.h"
#include "runtime/scheduler/Scheduler.h"
#include "runtime/support/CheckedMode.h"

#include <bit>

namespace falx {

UsmTable::~UsmTable() {
  for (const auto &[Start, Leaked] : ByStart)
    Leaked.Where->memory().release(Leaked.Block);
}

Result<void *> UsmTable::allocate(Context &Within, Device *Where, falx_usm_kind Kind,
                                  std::size_t Bytes, std::size_t Alignment) {
  if (Kind == FALX_USM_HOST && !(Where && Within.contains(*Where)))
    Where = &unwrap(Within.devices().front());
  if (Kind == FALX_USM_UNKNOWN || !Where)
    return Status(FALX_ERRC_INVALID, "cannot allocate USM: the kind must be host, or else device "
                                     "or shared with a device");
  if (!Within.contains(*Where))
    return Status(FALX_ERRC_INVALID,
                  std::string("cannot allocate USM: the context does not hold ") +
                      Where->facts().name + ". Pass a context that does.");
  if (Bytes == 0 || (Alignment != 0 && !std::has_single_bit(Alignment)))
    return static_cast<void *>(nullptr);

  const Result<AlignedBlock> Made = allocateAligned(*Where, Kind, Bytes, Alignment);
  if (Made.status().code() == FALX_ERRC_MEMORY_ALLOCATION)
    return static_cast<void *>(nullptr);
  if (Made.failed())
    return Made.status();
  const std::lock_guard Lock(Mutex);
  ByStart.insert({reinterpret_cast<std::uintptr_t>(Made->Start),
                  {Made->Block, Bytes, Where, Within.serial()}});
  return static_cast<void *>(Made->Start);
}

Status UsmTable::free(Context &Within, void *Memory) {
  if (!Memory)
    return Status::ok();
  std::unique_lock Lock(Mutex);
  const auto Found = ByStart.find(reinterpret_cast<std::uintptr_t>(Memory));
  if (Found == ByStart.end())
    return {FALX_ERRC_INVALID, "cannot free USM: the pointer is not the start of an allocation. It "
                               "was freed already, or did not come from sycl::malloc."};
  const Allocation Freed = Found->second;
  ByStart.erase(Found);
  Lock.unlock();

  // The drivers' own free waits for the device, and programs have come to rely on that.
  Scheduler &Commands = Within.runtime().scheduler();
  Retirement::Users InFlight;
  for (falx_device *Each : Freed.Where->platform().devices())
    for (Stream *Lane : Commands.streams(unwrap(Each)).all())
      if (Ref<Command> Tail = Lane->unfinishedTail())
        InFlight.push_back(std::move(Tail));
  Commands.retirement().add(
      std::move(InFlight), Owned::calling([Freed] { Freed.Where->memory().release(Freed.Block); }));
  if (WantsChecks)
    Commands.retirement().collectAll();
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
