// The functions of falx/native.h.
#include "runtime/platform/Platform.h"

#include <falx/native.h>

using namespace falx;

int falx_device_native(const falx_device *device) { return unwrap(device).id(); }
