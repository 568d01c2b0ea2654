// What differs between major versions of HIP.
#include "unittests/fake-hip/Machine.h"

namespace fake_hip {

#if FAKE_HIP_MAJOR == 5
const int Version = 5'02'21153;
#else
const int Version = 6'03'42134;

HIP_API int hipGetDevicePropertiesR0600(void *Properties, int Device) {
  return serve(__func__,
               [&](Machine &M) { return describe(M.gpu(Device), Properties, 1472, 1160); });
}
#endif

/// Every version has this, with the layout of HIP 5.
HIP_API int hipGetDeviceProperties(void *Properties, int Device) {
  return serve(__func__, [&](Machine &M) { return describe(M.gpu(Device), Properties, 792, 396); });
}

} // namespace fake_hip
