/* Unified shared memory, buffers and accessors. */
#ifndef FALX_MEMORY_H
#define FALX_MEMORY_H

#include <falx/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values of sycl::usm::alloc. */
typedef enum falx_usm_kind {
  FALX_USM_HOST,
  FALX_USM_DEVICE,
  FALX_USM_SHARED,
  FALX_USM_UNKNOWN
} falx_usm_kind;

/* For host memory `device` may be null, and only says which device need be started. `alignment` 0
 * suits any type. A size of 0, an alignment that is no power of two and a lack of memory give a
 * null `memory` and no error. */
FALX_API falx_error *falx_usm_allocate(falx_context *context, falx_device *device,
                                       falx_usm_kind kind, size_t size, size_t alignment,
                                       void **memory);
FALX_API falx_error *falx_usm_free(falx_context *context, void *memory);
/* `pointer` may point anywhere. For host memory `device` becomes the context's first. */
FALX_API falx_usm_kind falx_usm_find(falx_context *context, const void *pointer,
                                     falx_device **device);

/* The copy of a device_global for the queue's device and context. The record needs no name. */
FALX_API falx_error *falx_global_locate(falx_queue *queue, const falx_global_record *global,
                                        void **memory);

/* The caller's allocator, for a buffer's host memory. `allocate` returns null when it fails. */
typedef struct falx_allocator {
  void *(*allocate)(void *state, size_t size); /* null for the runtime's own */
  void (*deallocate)(void *state, void *memory, size_t size);
  falx_owned owned;
} falx_allocator;

typedef struct falx_mutex {
  void *state; /* null for none */
  void (*lock)(void *state);
  void (*unlock)(void *state);
} falx_mutex;

enum falx_buffer_flag {
  /* `host_data` is never written. */
  FALX_BUFFER_CONST_DATA = 1,
  /* `host_data` is copied at once and then forgotten: it does not make the release block. */
  FALX_BUFFER_COPY_DATA = 2,
  /* property::buffer::use_host_ptr */
  FALX_BUFFER_USE_HOST_DATA = 4
};

typedef struct falx_buffer_spec {
  uint32_t struct_size;
  uint32_t flags;
  size_t size;
  size_t alignment;
  /* The first contents, or null. Unless a flag says otherwise it is also the final data. */
  void *host_data;
  /* Keeps `host_data` alive until the buffer is done with it. */
  falx_owned host_owner;
  falx_allocator allocator;
  /* Held while the runtime copies from or to `host_data`. */
  falx_mutex mutex;
} falx_buffer_spec;

/* Releasing the last reference is the buffer's destructor: it blocks and writes back as SYCL
 * says. Sub-buffers and host accessors hold a reference to the buffer, and nothing else does. */
FALX_API falx_error *falx_buffer_create(const falx_buffer_spec *spec, falx_buffer **buffer);
/* A new handle to `size` bytes of `parent`, which is not a sub-buffer. */
FALX_API falx_error *falx_buffer_create_sub(falx_buffer *parent, size_t offset, size_t size,
                                            falx_buffer **buffer);

typedef struct falx_final_data {
  /* Receives the whole contents. Null means no write-back. */
  void (*write)(void *state, const void *contents, size_t size);
  falx_owned owned;
} falx_final_data;

FALX_API void falx_buffer_set_final_data(falx_buffer *buffer, falx_final_data destination);
FALX_API void falx_buffer_set_write_back(falx_buffer *buffer, int enabled);

enum falx_access_flag {
  FALX_ACCESS_READ = 1,
  FALX_ACCESS_WRITE = 2,
  /* The accessed elements' old contents are not needed. */
  FALX_ACCESS_NO_INIT = 4,
  /* For the headers alone. */
  FALX_ACCESS_PLACEHOLDER = 8
};

/* A box of bytes in a row-major array, by axis. Axis 0 counts bytes. */
typedef struct falx_region {
  size_t offset[3];
  size_t extent[3];
  size_t row_pitch;
  size_t slice_pitch;
} falx_region;

/* The identity of an accessor and its copies. It is cheap, and does nothing until a command
 * requires it. It keeps the buffer's memory alive but does not delay the buffer's destructor. */
FALX_API falx_error *falx_access_create(falx_buffer *buffer, const falx_region *region,
                                        uint32_t flags, falx_access **access);

/* A host accessor. Blocks until the data is on the host, and holds back conflicting commands
 * until it is released. `data` becomes the first byte of the buffer or sub-buffer. */
FALX_API falx_error *falx_access_create_host(falx_buffer *buffer, const falx_region *region,
                                             uint32_t flags, falx_access **access, void **data);

/* Inside a host task that requires `access`: the first byte of the buffer or sub-buffer, on the
 * host, or on the queue's device if the requirement was not FALX_REQUIRE_ON_HOST. */
FALX_API void *falx_access_task_data(const falx_access *access);

#ifdef __cplusplus
}
#endif
#endif
