// A kernel that just misses another wave keeps its registers if fewer would take scratch memory.
// workloads.test has one that fits, in gemm_tiled.
// RUN: %device_pass %s | falx-device-compile - --offload-arch=gfx942 | llvm-readelf --notes - \
// RUN:   | FileCheck %s
// CHECK: .private_segment_fixed_size: 0
// CHECK: .vgpr_count: {{6[5-9]|7[0-2]}}
#include "bare_kernel.hpp"

class crowded;
void run(int *data) {
  kernel<crowded>([=] {
    constexpr int count = 65;
    volatile int *const own = data + count * item();
    int held[count];
#pragma unroll
    for (int i = 0; i < count; ++i)
      held[i] = own[i];
#pragma unroll
    for (int i = 0; i < count; ++i)
      own[i] = held[i];
  });
}
