// A thread of a two-dimensional range kernel runs several items of one row, and the IR is valid.
// RUN: %device_pass %s | falx-device-compile - --dimensions=2 --offload-arch=sm_90 | FileCheck %s
// CHECK-COUNT-5: st.global
#include "bare_kernel.hpp"

class rows;
void run(int *out) {
  kernel<rows>([=] { out[__falx_global_id(1) * __falx_global_size(0) + item()] = 1; });
}
