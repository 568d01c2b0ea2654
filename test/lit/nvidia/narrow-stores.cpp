// The driver would convert a float to an integer if part of its register were stored directly.
// RUN: %device_pass %s | falx-device-compile - --offload-arch=sm_90 | FileCheck %s
#include "bare_kernel.hpp"

class low_bits;
void run(double *real, unsigned char *bytes, unsigned *words) {
  // CHECK: add.rn.f64 [[SUM:%rd[0-9]+]],
  // CHECK: and.b64 %low, [[SUM]], 255; st.global.b8 [{{.*}}], %low;
  // CHECK: and.b64 %low, [[SUM]], 4294967295; st.global.b32 [{{.*}}], %low;
  // An integer needs no mask.
  // CHECK-NOT: %low
  // CHECK: st.global.b8 [{{.*}}], %r
  kernel<low_bits>([=] {
    const auto bits = __builtin_bit_cast(unsigned long, real[0] + real[1]);
    bytes[0] = bits;
    words[0] = bits;
    bytes[8] = words[1] / 3;
  });
}
