// The functions of falx/pool.h.
#include "runtime/api/Entry.h"
#include "runtime/memory/allocation/UsmPool.h"
#include "runtime/support/Versioned.h"

using namespace falx;

static Status handOut(Result<Ref<UsmPool>> Made, falx_pool **Pool) {
  if (!Made.failed())
    *Pool = Made->take();
  return Made.status();
}

falx_error *falx_pool_create(falx_context *context, const falx_pool_spec *spec, falx_pool **pool) {
  return enter([&] {
    Runtime &Parts = Runtime::current();
    return handOut(
        UsmPool::create(Parts.scheduler(), Parts.usm(), unwrap(context), readVersioned(*spec)),
        pool);
  });
}

falx_error *falx_pool_default(falx_context *context, falx_device *device, falx_usm_kind kind,
                              falx_pool **pool) {
  return enter([&] {
    Runtime &Parts = Runtime::current();
    return handOut(UsmPool::defaultOf(Parts.scheduler(), Parts.usm(), unwrap(context),
                                      static_cast<Device *>(device), kind),
                   pool);
  });
}

falx_device *falx_pool_device(const falx_pool *pool) { return &unwrap(pool).device(); }
falx_usm_kind falx_pool_kind(const falx_pool *pool) { return unwrap(pool).kind(); }

size_t falx_pool_query(falx_pool *pool, falx_pool_size which) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  return unwrap(pool).size(which);
}

void falx_pool_raise_threshold(falx_pool *pool, size_t threshold) {
  if (const RuntimeCall Call; !Call.isRefused())
    unwrap(pool).raiseThreshold(threshold);
}

falx_error *falx_pool_allocate(falx_pool *pool, falx_queue *queue, size_t size, void **memory) {
  return enter([&] { return deliver(unwrap(pool).allocate(unwrap(queue), size), memory); });
}

falx_error *falx_pool_free(falx_queue *queue, void *memory, int after_queue, falx_owned *release) {
  return enter([&] {
    Result<Owned> Release = UsmPool::free(unwrap(queue), memory, after_queue != 0);
    if (!Release.failed())
      *release = Release->take();
    return Release.status();
  });
}
