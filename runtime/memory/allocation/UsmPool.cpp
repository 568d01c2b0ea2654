#include "runtime/memory/allocation/UsmPool.h"

#include "runtime/scheduler/Queue.h"

#include <cstring>

namespace falx {
namespace {

struct ContextPools final : ContextAttachment {
  static constexpr Slots Slot = PoolSlot;

  struct Allocation {
    Ref<UsmPool> Pool;
    std::size_t Bytes = 0;
  };

  std::mutex Mutex;
  std::map<std::pair<const Device *, falx_usm_kind>, Ref<UsmPool>> Defaults;
  /// What the context's pools have handed out, and async_free has not been called for.
  std::map<void *, Allocation> Live;
};

Status invalid(const char *Message) { return {FALX_ERRC_INVALID, Message}; }

/// Rounds up to whole units of the alignment, unless that would overflow.
std::size_t padded(std::size_t Bytes) {
  return std::max(Bytes, (Bytes + BlockAlignment - 1) / BlockAlignment * BlockAlignment);
}

} // namespace

UsmPool::UsmPool(Scheduler &Sched, UsmTable &Usm, Context &Ctx, Device &Dev,
                 const falx_pool_spec &Spec)
    : Sched(Sched), Usm(Usm), Dev(Dev), ContextSerial(Ctx.serial()), Spec(Spec),
      Threshold(Spec.threshold) {}

UsmPool::~UsmPool() {
  if (!Spec.memory)
    for (const auto &[Start, Bytes] : Unused.blocks())
      (void)Usm.free(Start);
}

Result<Ref<UsmPool>> UsmPool::create(Scheduler &Sched, UsmTable &Usm, Context &Ctx,
                                     falx_pool_spec Spec) {
  if (Spec.memory) {
    const std::optional<UsmTable::Allocation> Given = Usm.find(Spec.memory);
    if (!Given || Given->ContextSerial != Ctx.serial() || Spec.maximum_size > Given->Bytes)
      return invalid(
          "cannot make a memory pool of this memory. Pass a USM allocation of the pool's "
          "context, and its size.");
    Spec.kind = Given->Block.Kind;
    Spec.device = Spec.kind == FALX_USM_HOST ? nullptr : Given->Dev;
    Spec.threshold = Spec.maximum_size;
  } else {
    Spec.maximum_size = padded(Spec.maximum_size);
  }
  if (Spec.kind == FALX_USM_UNKNOWN || (Spec.kind == FALX_USM_HOST) != !Spec.device)
    return invalid(
        "cannot make a memory pool: the kind must be host with no device, or else device "
        "or shared with a device");
  Device &Dev = unwrap(Spec.device ? Spec.device : Ctx.devices().front());
  if (!Ctx.contains(Dev))
    return invalid("cannot make a memory pool: the context does not hold its device");

  auto Made = Ref<UsmPool>::adopt(new UsmPool(Sched, Usm, Ctx, Dev, Spec));
  if (auto *const Start = static_cast<std::byte *>(Spec.memory)) {
    if (Status Zeroed = Made->zero(Start, Spec.maximum_size); Zeroed.failed())
      return Zeroed;
    Made->Reserved = Spec.maximum_size;
    Made->Unused.addBlock(Start, Spec.maximum_size);
    Made->Unused.giveBack(Start, Spec.maximum_size);
  }
  return Made;
}

Result<Ref<UsmPool>> UsmPool::defaultOf(Scheduler &Sched, UsmTable &Usm, Context &Ctx, Device *Dev,
                                        falx_usm_kind Kind) {
  ContextPools &Pools = Ctx.attachment<ContextPools>();
  const std::lock_guard Lock(Pools.Mutex);
  if (const auto Known = Pools.Defaults.find({Dev, Kind}); Known != Pools.Defaults.end())
    return Known->second;
  Result<Ref<UsmPool>> Made =
      create(Sched, Usm, Ctx, {sizeof(falx_pool_spec), 0, Kind, Dev, 0, SIZE_MAX, nullptr});
  if (!Made.failed())
    Pools.Defaults[{Dev, Kind}] = *Made;
  return Made;
}

Result<void *> UsmPool::allocate(Queue &Q, std::size_t Bytes) {
  Context &Ctx = Q.context();
  if (Ctx.serial() != ContextSerial || (Spec.kind != FALX_USM_HOST && &Q.device() != &Dev))
    return invalid("cannot allocate from a memory pool of another context or device. Make the pool "
                   "for this queue.");
  if (Bytes == 0)
    return static_cast<void *>(nullptr);
  // A pool over the caller's memory may have a size that is no multiple of the alignment.
  Bytes = Bytes <= Spec.maximum_size ? std::min(padded(Bytes), Spec.maximum_size) : Bytes;

  const auto Attempt = [&]() -> Result<std::byte *> {
    std::byte *const Reused = takeUnused(Q, Bytes);
    return Reused ? Reused : grow(Ctx, Bytes);
  };
  Sched.retirement().collect(1);
  Result<std::byte *> Made = Attempt();
  if (!Made.failed() && !*Made) {
    // Frees may be on their way, and the blocks that the pool keeps may be of the wrong sizes.
    Sched.retirement().collectAll();
    shrinkTo(0);
    Made = Attempt();
  }
  if (Made.failed())
    return Made.status();
  if (!*Made) {
    Q.report({FALX_ERRC_MEMORY_ALLOCATION,
              "async_malloc found no room for " + std::to_string(Bytes) +
                  " bytes. Free some memory first, or give the pool a larger maximum_size."});
    return static_cast<void *>(nullptr);
  }
  ContextPools &Pools = Ctx.attachment<ContextPools>();
  const std::lock_guard Lock(Pools.Mutex);
  Pools.Live[*Made] = {this, Bytes};
  return static_cast<void *>(*Made);
}

/// Null if the pool has no such memory.
std::byte *UsmPool::takeUnused(const Queue &Q, std::size_t Bytes) {
  const std::lock_guard Lock(Mutex);
  // What a graph records may run at any time, and so cannot count on the queue's order.
  for (auto Each = BeingFreed.begin(); Each != BeingFreed.end() && !Q.isRecording(); ++Each) {
    Freeing &Old = Each->second;
    if (Old.ReusableOn != &Q || Old.Bytes < Bytes)
      continue;
    // What is left over goes back to the pool when that free is complete.
    std::byte *const Start = std::exchange(Old.Start, Old.Start + Bytes);
    if ((Old.Bytes -= Bytes) == 0)
      BeingFreed.erase(Each);
    return Start;
  }
  std::byte *const Start = Unused.take(Bytes);
  Used += Start ? Bytes : 0;
  return Start;
}

/// Adds a block, all of which the caller gets. Null if the pool or the device is full.
Result<std::byte *> UsmPool::grow(Context &Ctx, std::size_t Bytes) {
  {
    const std::lock_guard Lock(Mutex);
    if (Bytes > Spec.maximum_size - Reserved)
      return static_cast<std::byte *>(nullptr);
    Reserved += Bytes;
  }
  const Result<void *> Made = Usm.allocate(Ctx, &Dev, Spec.kind, Bytes, /*Alignment=*/0);
  auto *Start = static_cast<std::byte *>(Made.failed() ? nullptr : *Made);
  const Status Outcome = Start ? zero(Start, Bytes) : Made.status();
  if (Outcome.failed())
    (void)Usm.free(std::exchange(Start, nullptr));

  const std::lock_guard Lock(Mutex);
  if (Start) {
    Unused.addBlock(Start, Bytes);
    Used += Bytes;
  } else {
    Reserved -= Bytes;
  }
  return Outcome.failed() ? Outcome : Result(Start);
}

/// Zeroes the memory if the pool was asked to.
Status UsmPool::zero(std::byte *Start, std::size_t Bytes) {
  if (!(Spec.flags & FALX_POOL_ZERO_INIT) || Bytes == 0)
    return Status::ok();
  if (Spec.kind == FALX_USM_HOST) {
    std::memset(Start, 0, Bytes);
    return Status::ok();
  }
  FillWork Zeroes;
  Zeroes.Parts.push_back({{Start, Spec.kind, Dev.id()}, Bytes});
  Zeroes.Pattern.push_back(std::byte{0});
  return Sched.runNow(Dev, ContextSerial, std::move(Zeroes));
}

Result<Owned> UsmPool::free(Queue &Q, void *Memory, bool AfterQueue) {
  if (!Memory)
    return Owned();
  ContextPools &Pools = Q.context().attachment<ContextPools>();
  std::unique_lock LiveLock(Pools.Mutex);
  const auto Freed = Pools.Live.extract(Memory);
  LiveLock.unlock();
  if (Freed.empty())
    return invalid("cannot free memory with async_free: it was freed already, or did not come from "
                   "async_malloc in this queue's context");

  const auto &[Pool, Bytes] = Freed.mapped();
  const bool IsReusable = AfterQueue && Q.isInOrder() && !Q.isRecording();
  const std::lock_guard Lock(Pool->Mutex);
  const std::uint64_t Number = ++Pool->LastFree;
  Pool->BeingFreed[Number] = {static_cast<std::byte *>(Memory), Bytes, IsReusable ? &Q : nullptr};
  return Owned::calling([Held = Pool, Number] { Held->finishFree(Number); });
}

void UsmPool::finishFree(std::uint64_t Number) {
  std::unique_lock Lock(Mutex);
  const auto Finished = BeingFreed.extract(Number);
  if (Finished.empty())
    return;
  Unused.giveBack(Finished.mapped().Start, Finished.mapped().Bytes);
  Used -= Finished.mapped().Bytes;
  const std::size_t Kept = Threshold;
  Lock.unlock();
  shrinkTo(Kept);
}

/// Frees unused blocks, but does not go below `Bytes`.
void UsmPool::shrinkTo(std::size_t Bytes) {
  std::unique_lock Lock(Mutex);
  if (Spec.memory || Reserved <= Bytes)
    return;
  const auto Removed = Unused.removeBlocks(Reserved - Bytes);
  for (const auto &[Start, Size] : Removed)
    Reserved -= Size;
  Lock.unlock();
  for (const auto &[Start, Size] : Removed)
    Usm.freeUnused(Start);
}

std::size_t UsmPool::size(falx_pool_size Which) {
  // Frees may have become complete with nobody looking.
  Sched.retirement().collect(SIZE_MAX);
  const std::lock_guard Lock(Mutex);
  return Which == FALX_POOL_THRESHOLD ? Threshold : Which == FALX_POOL_RESERVED ? Reserved : Used;
}

void UsmPool::raiseThreshold(std::size_t Bytes) {
  const std::lock_guard Lock(Mutex);
  Threshold = std::max(Threshold, Bytes);
}

} // namespace falx
