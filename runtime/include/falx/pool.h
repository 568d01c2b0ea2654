/* Pools of unified shared memory, from which queues allocate and free without waiting. */
#ifndef FALX_POOL_H
#define FALX_POOL_H

#include <falx/memory.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It is counted, and each of its allocations holds it. It does not hold its context. */
typedef struct falx_pool falx_pool;

enum falx_pool_flag {
  /* Memory is zeroed when the pool first gets it, and not when it is used again. */
  FALX_POOL_ZERO_INIT = 1
};

typedef struct falx_pool_spec {
  uint32_t struct_size;
  uint32_t flags;
  falx_usm_kind kind;
  falx_device *device; /* null for host memory */
  /* How much the pool keeps even when nothing uses it, and the most that it may have. */
  size_t threshold;
  size_t maximum_size;
  /* If set, `maximum_size` bytes of the caller's USM, which are all that the pool has. They decide
   * the kind, the device and the threshold. */
  void *memory;
} falx_pool_spec;

FALX_API falx_error *falx_pool_create(falx_context *context, const falx_pool_spec *spec,
                                      falx_pool **pool);
/* The context's own pool for that device and kind. `device` is null for host memory. */
FALX_API falx_error *falx_pool_default(falx_context *context, falx_device *device,
                                       falx_usm_kind kind, falx_pool **pool);

typedef enum falx_pool_size {
  FALX_POOL_THRESHOLD,
  FALX_POOL_RESERVED,
  FALX_POOL_USED
} falx_pool_size;

/* For host memory, the context's first device. */
FALX_API falx_device *falx_pool_device(const falx_pool *pool);
FALX_API falx_usm_kind falx_pool_kind(const falx_pool *pool);
FALX_API size_t falx_pool_query(falx_pool *pool, falx_pool_size which);
FALX_API void falx_pool_raise_threshold(falx_pool *pool, size_t threshold);

/* The memory is for the queue's commands from now on. A lack of memory gives a null `memory`, and
 * an asynchronous error on the queue. */
FALX_API falx_error *falx_pool_allocate(falx_pool *pool, falx_queue *queue, size_t size,
                                        void **memory);
/* Destroying `release` gives the memory back to its pool, so the caller makes that a command's
 * `owned`. `after_queue` says that the memory's users have all been submitted to this queue. An
 * in-order queue may then be given it again at once. */
FALX_API falx_error *falx_pool_free(falx_queue *queue, void *memory, int after_queue,
                                    falx_owned *release);

#ifdef __cplusplus
}
#endif
#endif
