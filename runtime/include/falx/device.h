/* Platforms, devices and contexts. */
#ifndef FALX_DEVICE_H
#define FALX_DEVICE_H

#include <falx/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values of sycl::backend. */
typedef enum falx_backend {
  FALX_BACKEND_CPU,
  FALX_BACKEND_HIP,
  FALX_BACKEND_CUDA,
  FALX_BACKEND_OFFLOAD
} falx_backend;

/* The values of sycl::aspect. */
typedef enum falx_aspect {
  FALX_ASPECT_CPU,
  FALX_ASPECT_GPU,
  FALX_ASPECT_ACCELERATOR,
  FALX_ASPECT_CUSTOM,
  FALX_ASPECT_EMULATED,
  FALX_ASPECT_HOST_DEBUGGABLE,
  FALX_ASPECT_FP16,
  FALX_ASPECT_FP64,
  FALX_ASPECT_ATOMIC64,
  FALX_ASPECT_IMAGE,
  FALX_ASPECT_ONLINE_COMPILER,
  FALX_ASPECT_ONLINE_LINKER,
  FALX_ASPECT_QUEUE_PROFILING,
  FALX_ASPECT_USM_DEVICE_ALLOCATIONS,
  FALX_ASPECT_USM_HOST_ALLOCATIONS,
  FALX_ASPECT_USM_ATOMIC_HOST_ALLOCATIONS,
  FALX_ASPECT_USM_SHARED_ALLOCATIONS,
  FALX_ASPECT_USM_ATOMIC_SHARED_ALLOCATIONS,
  FALX_ASPECT_USM_SYSTEM_ALLOCATIONS,
  /* A device has one of these if the matching falx_query succeeds. */
  FALX_ASPECT_UUID,
  FALX_ASPECT_FREE_MEMORY,
  FALX_ASPECT_MEMORY_CLOCK_RATE,
  FALX_ASPECT_MEMORY_BUS_WIDTH,
  FALX_ASPECT_ESIMD,
  /* Every device has the first, and none the second, which promises updates of single nodes. */
  FALX_ASPECT_LIMITED_GRAPH,
  FALX_ASPECT_GRAPH,
  /* Every device has these. */
  FALX_ASPECT_BFLOAT16_MATH,
  FALX_ASPECT_PROFILING_TAG,
  FALX_ASPECT_ASYNC_MEMORY_ALLOC,
  /* A device has one of these two if the matching falx_query succeeds. */
  FALX_ASPECT_PCI_ADDRESS,
  FALX_ASPECT_DEVICE_ID,
  /* No device has these. */
  FALX_ASPECT_GPU_EU_COUNT,
  FALX_ASPECT_GPU_EU_SIMD_WIDTH,
  FALX_ASPECT_GPU_SLICES,
  FALX_ASPECT_GPU_SUBSLICES_PER_SLICE,
  FALX_ASPECT_GPU_EU_COUNT_PER_SUBSLICE,
  FALX_ASPECT_GPU_HW_THREADS_PER_EU,
  FALX_ASPECT_MAX_MEM_BANDWIDTH,
  /* Every device has these. */
  FALX_ASPECT_FRAGMENT,
  FALX_ASPECT_CHUNK,
  FALX_ASPECT_TANGLE,
  FALX_ASPECT_BALLOT_GROUP,
  FALX_ASPECT_FIXED_SIZE_GROUP,
  FALX_ASPECT_TANGLE_GROUP,
  FALX_ASPECT_OPPORTUNISTIC_GROUP,
  FALX_ASPECT_CLOCK_SUB_GROUP,
  FALX_ASPECT_CLOCK_WORK_GROUP,
  FALX_ASPECT_CLOCK_DEVICE,
  /* A kernel with use_root_sync requires this one, and all its work-groups then run at once. */
  FALX_ASPECT_ROOT_SYNC
} falx_aspect;

/* Questions that go to the driver each time. */
typedef enum falx_query {
  FALX_QUERY_UUID_LOW,  /* bytes 0 to 7, little-endian */
  FALX_QUERY_UUID_HIGH, /* bytes 8 to 15 */
  FALX_QUERY_FREE_MEMORY,
  FALX_QUERY_MEMORY_CLOCK_MHZ,
  FALX_QUERY_MEMORY_BUS_BITS,
  FALX_QUERY_ESIMD, /* this and the next two answer 0 or 1 */
  FALX_QUERY_BLOCK_LOAD_2D,
  FALX_QUERY_BLOCK_STORE_2D,
  FALX_QUERY_PCI_ADDRESS, /* domain << 16 | bus << 8 | device << 3 | function */
  FALX_QUERY_PCI_DEVICE_ID
} falx_query;

typedef struct falx_platform_facts {
  falx_backend backend;
  const char *name;
  const char *vendor;
  const char *version;
} falx_platform_facts;

typedef struct falx_device_facts {
  const char *name;
  const char *vendor;
  const char *driver_version;
  /* What code is compiled for: "gfx942:sramecc+:xnack-", "sm_90", "x86-64-v3". */
  const char *architecture;
  const char *extensions;       /* split by spaces */
  const char *built_in_kernels; /* split by semicolons */
  /* Bit i is the falx_aspect i, for those before FALX_ASPECT_UUID. */
  uint64_t aspects;
  uint64_t global_memory_bytes;
  uint64_t local_memory_bytes;
  uint64_t cache_bytes;
  uint32_t cache_line_bytes;
  uint32_t vendor_id;
  uint32_t compute_units;
  uint32_t clock_mhz;
  uint32_t max_group_size;
  uint32_t max_group_extent[3]; /* by axis */
  /* The sum of the sizes, which are powers of two. */
  uint32_t sub_group_sizes;
  uint32_t default_sub_group_size;
  uint32_t has_error_correction;
  uint32_t shares_host_memory;
} falx_device_facts;

/* Lists are borrowed, and last as long as what was asked. */

/* The platforms that have a device, best first. Fails if FALX_DEVICE names an absent device. */
FALX_API falx_error *falx_platforms(falx_platform *const **platforms, size_t *count);
FALX_API const falx_platform_facts *falx_platform_describe(const falx_platform *platform);
FALX_API falx_device *const *falx_platform_devices(const falx_platform *platform, size_t *count);
/* Holds all of the platform's devices. */
FALX_API falx_context *falx_platform_default_context(falx_platform *platform);

/* For each back end that offers no device, a line that says why and what to install. */
FALX_API const char *const *falx_absent_backends(size_t *count);

FALX_API falx_platform *falx_device_platform(const falx_device *device);
FALX_API const falx_device_facts *falx_device_describe(const falx_device *device);
FALX_API int falx_device_has(falx_device *device, falx_aspect aspect);
FALX_API falx_error *falx_device_query(falx_device *device, falx_query query, uint64_t *answer);
/* The part of `sub_group_sizes` to show a program that expects a GPU to have one size. That is the
 * default, unless some kernel in the process requires another and none requires the default. */
FALX_API uint32_t falx_device_expected_sub_group_sizes(const falx_device *device);

/* Whether kernels of `device` can be let use the device memory of `peer`, and with `atomics` not 0
 * whether their atomics work there. */
FALX_API int falx_device_reaches_peer(falx_device *device, falx_device *peer, int atomics);
/* Lets them, or with `enabled` 0 ends that. Fails if it is so already. */
FALX_API falx_error *falx_device_set_peer_access(falx_device *device, falx_device *peer,
                                                 int enabled);

/* Fails unless there is a device and all belong to one platform. */
FALX_API falx_error *falx_context_create(falx_device *const *devices, size_t count,
                                         falx_async_handler handler, falx_context **context);
FALX_API falx_device *const *falx_context_devices(const falx_context *context, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
