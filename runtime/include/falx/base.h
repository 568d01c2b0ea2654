/* Handles, errors and callbacks of the runtime's C ABI. docs/internals/formats.md gives its rules.
 *
 * Functions, enumerators and trailing fields are added, and nothing is changed or removed. A
 * structure that the caller fills starts with its own size, and the runtime reads no further. */
#ifndef FALX_BASE_H
#define FALX_BASE_H

#include <falx/records.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These live as long as the process. */
typedef struct falx_platform falx_platform;
typedef struct falx_device falx_device;

/* These are counted. One that comes back through a pointer argument is the caller's to release.
 * One that is a function's value is borrowed, unless it is an error. */
typedef struct falx_error falx_error;
typedef struct falx_context falx_context;
typedef struct falx_queue falx_queue;
typedef struct falx_event falx_event;
typedef struct falx_buffer falx_buffer;
typedef struct falx_access falx_access;
typedef struct falx_bundle falx_bundle;

/* `handle` is a counted handle and not null. */
FALX_API __attribute__((nothrow)) void falx_retain(void *handle);
FALX_API __attribute__((nothrow)) void falx_release(void *handle);

/* A counted handle that knows whether another is still referenced, and does not keep it so. All
 * watches of one object are the same. */
typedef struct falx_watch falx_watch;
FALX_API void falx_watch_create(void *handle, falx_watch **watch);
FALX_API int falx_watch_has_expired(const falx_watch *watch);
/* Gives a new reference to the object, or null if the watch has expired. */
FALX_API void falx_watch_lock(const falx_watch *watch, void **handle);

/* The values of sycl::errc. */
typedef enum falx_errc {
  FALX_ERRC_SUCCESS,
  FALX_ERRC_RUNTIME,
  FALX_ERRC_KERNEL,
  FALX_ERRC_ACCESSOR,
  FALX_ERRC_ND_RANGE,
  FALX_ERRC_EVENT,
  FALX_ERRC_KERNEL_ARGUMENT,
  FALX_ERRC_BUILD,
  FALX_ERRC_INVALID,
  FALX_ERRC_MEMORY_ALLOCATION,
  FALX_ERRC_PLATFORM,
  FALX_ERRC_PROFILING,
  FALX_ERRC_FEATURE_NOT_SUPPORTED,
  FALX_ERRC_KERNEL_NOT_SUPPORTED,
  FALX_ERRC_BACKEND_MISMATCH
} falx_errc;

/* Something of the caller's that the runtime keeps. The runtime calls `destroy`, if there is one,
 * exactly once and with no lock held, even when the call that handed it over fails. */
typedef struct falx_owned {
  void *state;
  void (*destroy)(void *state);
} falx_owned;

/* A counted handle that keeps `contents`, and the way back to their state. */
typedef struct falx_box falx_box;
FALX_API void falx_box_create(falx_owned contents, falx_box **box);
FALX_API void *falx_box_state(const falx_box *box);

/* A function that can fail returns an error, or null on success. */
FALX_API falx_errc falx_error_code(const falx_error *error);
FALX_API const char *falx_error_message(const falx_error *error);

/* An error that carries what a host task threw, and the way back to it: null for other errors. */
FALX_API falx_error *falx_error_wrap(const char *message, falx_owned thrown);
FALX_API void *falx_error_unwrap(const falx_error *error);

/* Receives asynchronous errors, which it borrows. It runs on the thread that asked for them, with
 * no lock held, and may throw through the runtime unless a release caused the call. */
typedef struct falx_async_handler {
  void (*call)(void *state, falx_error *const *errors, size_t count); /* null for none */
  falx_owned owned;
} falx_async_handler;

#ifdef __cplusplus
}
#endif
#endif
