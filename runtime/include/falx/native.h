/* The drivers' own objects, for programs that call HIP or CUDA themselves. */
#ifndef FALX_NATIVE_H
#define FALX_NATIVE_H

#include <falx/device.h>
#include <falx/queue.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The number by which the driver and FALX_DEVICE know the device. */
FALX_API int falx_device_native(const falx_device *device);
FALX_API falx_error *falx_device_from_native(falx_backend backend, int native,
                                             falx_device **device);
/* Makes the device the calling thread's current one. Only CUDA has a `context`. */
FALX_API falx_error *falx_device_make_current(falx_device *device, void **context);

/* Keeps `owned` for as long as the context lasts. */
FALX_API void falx_context_keep(falx_context *context, falx_owned owned);

/* From now on all of the queue's device work goes to this one stream, and its waits cover what the
 * program adds there. The first call waits for the queue's copies of pageable memory. */
FALX_API falx_error *falx_queue_native(falx_queue *queue, void **stream);
/* An in-order queue. Its release waits for its commands, and leaves the stream to the caller. */
FALX_API falx_error *falx_queue_from_native(falx_context *context, void *stream,
                                            falx_async_handler handler, falx_queue **queue);

/* Lasts as long as `event`. Waits for a command that is not on a stream. */
FALX_API falx_error *falx_event_native(falx_event *event, void **native);
/* Stands for the latest recording of `native`, which is not used after the call. */
FALX_API falx_error *falx_event_from_native(falx_context *context, void *native,
                                            falx_event **event);

/* What FALX_COMMAND_NATIVE and FALX_COMMAND_NATIVE_TASK see while `run` runs. */
typedef struct falx_interop falx_interop;

/* `run` is called once with the command's `owned.state`, and with the queue's device current. What
 * it returns is an asynchronous error. The command ends with the work that it adds to the stream.
 */
typedef struct falx_native_command {
  falx_error *(*run)(void *state, falx_interop *interop);
} falx_native_command;

FALX_API falx_device *falx_interop_device(const falx_interop *interop);
/* Null on a back end that has no native streams. */
FALX_API void *falx_interop_stream(const falx_interop *interop);
/* The first byte of the buffer or sub-buffer. Fails unless the command requires `access`. */
FALX_API falx_error *falx_interop_memory(const falx_interop *interop, const falx_access *access,
                                         void **memory);

#ifdef __cplusplus
}
#endif
#endif
