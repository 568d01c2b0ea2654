/* The drivers' own objects, for programs that call HIP or CUDA themselves. */
#ifndef FALX_NATIVE_H
#define FALX_NATIVE_H

#include <falx/queue.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The number by which the driver and FALX_DEVICE know the device. */
FALX_API int falx_device_native(const falx_device *device);

#ifdef __cplusplus
}
#endif
#endif
