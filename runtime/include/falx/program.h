/* Kernel identifiers, kernel bundles and the disk cache. */
#ifndef FALX_PROGRAM_H
#define FALX_PROGRAM_H

#include <falx/queue.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Lives as long as the process, even if the kernel's library is closed. Each kernel has one. */
typedef struct falx_kernel_id falx_kernel_id;

typedef void falx_kernel_visitor(void *state, const falx_kernel_id *each);

/* Visits the kernels of every loaded object. */
FALX_API void falx_kernel_ids(falx_kernel_visitor *visit, void *state);
/* `name` is one of a device's `built_in_kernels`. */
FALX_API const falx_kernel_id *falx_kernel_id_built_in(const char *name);
/* `name` is as in falx_kernel_record. If several libraries give it to different kernels, the one
 * that holds the string wins. */
FALX_API falx_error *falx_kernel_id_find(const char *name, const falx_kernel_id **id);
/* The name as the source spells it. */
FALX_API const char *falx_kernel_id_name(const falx_kernel_id *id);
/* The kernel's attributes as the source would spell them, split by spaces. */
FALX_API const char *falx_kernel_id_attributes(const falx_kernel_id *id);
FALX_API int falx_kernel_is_compatible(const falx_kernel_id *id, falx_device *device);

/* The values of sycl::bundle_state. */
typedef enum falx_bundle_state {
  FALX_BUNDLE_INPUT,
  FALX_BUNDLE_OBJECT,
  FALX_BUNDLE_EXECUTABLE
} falx_bundle_state;

typedef struct falx_bundle_request {
  uint32_t struct_size;
  falx_bundle_state state;
  falx_context *context;
  falx_device *const *devices;
  size_t device_count;
  const falx_kernel_id *const *kernels;
  size_t kernel_count;
  /* Asks for every kernel that one of the devices can run, in place of `kernels`. */
  uint32_t all_kernels;
} falx_bundle_request;

FALX_API falx_error *falx_bundle_exists(const falx_bundle_request *request, int *answer);
/* Kernels that an executable bundle asks for by name are built now, and others at first use. */
FALX_API falx_error *falx_bundle_create(const falx_bundle_request *request, falx_bundle **bundle);
/* The part of `whole` that holds the given kernels. */
FALX_API void falx_bundle_select(falx_bundle *whole, const falx_kernel_id *const *kernels,
                                 size_t count, falx_bundle **part);
FALX_API falx_error *falx_bundle_join(falx_bundle *const *bundles, size_t count,
                                      falx_bundle **joined);
/* Compiles, links or builds: takes the bundles' kernels to a later state for the given devices,
 * or with `common_devices` for those that all of the bundles have. */
FALX_API falx_error *falx_bundle_advance(falx_bundle *const *bundles, size_t count,
                                         falx_device *const *devices, size_t device_count,
                                         int common_devices, falx_bundle_state state,
                                         falx_bundle **result);

FALX_API falx_context *falx_bundle_context(const falx_bundle *bundle);
FALX_API falx_device *const *falx_bundle_devices(const falx_bundle *bundle, size_t *count);
/* Equal sets of kernels come in the same order. */
FALX_API const falx_kernel_id *const *falx_bundle_kernels(const falx_bundle *bundle, size_t *count);
FALX_API int falx_bundle_has_kernel(const falx_bundle *bundle, const falx_kernel_id *id);
/* Whether the two have the same context, devices and kernels. */
FALX_API int falx_bundle_equal(const falx_bundle *a, const falx_bundle *b);

/* Whether the bundle's code reads the specialization constant, or with a null name any. */
FALX_API int falx_bundle_uses_constant(const falx_bundle *bundle, const char *name);
/* For an input bundle. A null `constant->value` restores the default. */
FALX_API void falx_bundle_set_constant(falx_bundle *bundle, const falx_constant *constant);
/* Leaves `value` alone if the constant has its default. */
FALX_API void falx_bundle_get_constant(const falx_bundle *bundle, const char *name, void *value,
                                       size_t size);

typedef enum falx_kernel_query {
  FALX_KERNEL_MAX_GROUP_SIZE,
  FALX_KERNEL_PREFERRED_MULTIPLE,
  FALX_KERNEL_MAX_SUB_GROUPS,
  FALX_KERNEL_SUB_GROUP_SIZE,
  FALX_KERNEL_PRIVATE_BYTES,
  /* These are 0 unless an attribute sets them. The group size is by SYCL dimension, padded with
   * ones to three. */
  FALX_KERNEL_REQUIRED_SUB_GROUPS,
  FALX_KERNEL_REQUIRED_SUB_GROUP_SIZE,
  FALX_KERNEL_REQUIRED_GROUP_SIZE_0,
  FALX_KERNEL_REQUIRED_GROUP_SIZE_1,
  FALX_KERNEL_REQUIRED_GROUP_SIZE_2
} falx_kernel_query;

/* Asks about a kernel of an executable bundle, and may build it. */
FALX_API falx_error *falx_bundle_query(falx_bundle *bundle, const falx_kernel_id *id,
                                       falx_device *device, falx_kernel_query query,
                                       uint64_t *answer);

/* The most work-groups of `group_items` that a launch of the kernel with FALX_ASPECT_ROOT_SYNC may
 * have, given `local_bytes` for its local accessors. Zero if not even one can run. */
FALX_API falx_error *falx_bundle_resident_groups(falx_bundle *bundle, const falx_kernel_id *id,
                                                 falx_device *device, uint64_t group_items,
                                                 uint64_t local_bytes, uint64_t *answer);

/* The disk cache's folder, which may not exist yet. Empty if the environment names none. */
FALX_API const char *falx_cache_folder(void);
FALX_API void falx_cache_usage(uint64_t *files, uint64_t *bytes, uint64_t *limit_bytes);
/* Removes the cache's own files and nothing else. Other processes may be using it. */
FALX_API falx_error *falx_cache_clear(void);

#ifdef __cplusplus
}
#endif
#endif
