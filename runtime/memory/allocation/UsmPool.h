// The pools behind async_malloc and async_free.
#pragma once

#include "runtime/memory/allocation/FreeRanges.h"
#include "runtime/memory/allocation/UsmTable.h"

#include <falx/pool.h>

struct falx_pool : falx::Counted {};

namespace falx {

/// An allocation is made at once, and only its free waits for the queue. Until then an in-order
/// queue may be given the same memory again, since its next commands follow the last users anyway.
/// Any thread may call any method, with no lock held.
class UsmPool final : public falx_pool {
public:
  /// These three are falx_pool_create, falx_pool_default and falx_pool_free.
  static Result<Ref<UsmPool>> create(Scheduler &Sched, UsmTable &Usm, Context &Ctx,
                                     falx_pool_spec Spec);
  static Result<Ref<UsmPool>> defaultOf(Scheduler &Sched, UsmTable &Usm, Context &Ctx, Device *Dev,
                                        falx_usm_kind Kind);
  static Result<Owned> free(Queue &Q, void *Memory, bool AfterQueue);

  /// As falx_pool_allocate.
  Result<void *> allocate(Queue &Q, std::size_t Bytes);

  Device &device() const { return Dev; }
  falx_usm_kind kind() const { return Spec.kind; }
  std::size_t size(falx_pool_size Which);
  void raiseThreshold(std::size_t Bytes);

private:
  /// Memory whose free has been submitted, and is not complete.
  struct Freeing {
    std::byte *Start = nullptr;
    std::size_t Bytes = 0;
    /// The in-order queue that may have it again already, or null. The free's command holds it.
    const Queue *ReusableOn = nullptr;
  };

  UsmPool(Scheduler &Sched, UsmTable &Usm, Context &Ctx, Device &Dev, const falx_pool_spec &Spec);
  ~UsmPool() override;

  std::byte *takeUnused(const Queue &Q, std::size_t Bytes);
  Result<std::byte *> grow(Context &Ctx, std::size_t Bytes);
  Status zero(std::byte *Start, std::size_t Bytes);
  void finishFree(std::uint64_t Number);
  void shrinkTo(std::size_t Bytes);

  Scheduler &Sched;
  UsmTable &Usm;
  Device &Dev;
  const std::uint64_t ContextSerial;
  const falx_pool_spec Spec;

  std::mutex Mutex;
  FreeRanges Unused;
  /// Each free has a number, so that one whose memory was taken again can tell.
  std::map<std::uint64_t, Freeing> BeingFreed;
  std::uint64_t LastFree = 0;
  std::size_t Threshold, Reserved = 0, Used = 0;
};

inline UsmPool &unwrap(falx_pool *Handle) { return *static_cast<UsmPool *>(Handle); }
inline const UsmPool &unwrap(const falx_pool *Handle) {
  return *static_cast<const UsmPool *>(Handle);
}

} // namespace falx
