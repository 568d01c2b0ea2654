// A product needs every lane, so it must not sink into the branch of the lanes that use it. LLVM
// 22.1 would do that to the WMMA of RDNA 3 and to NVIDIA's mma.
// RUN: %device_pass %s > %t.ll
// DEFINE: %{compile} = falx-device-compile %t.ll --kind=nd_range --offload-arch
// RUN: for gpu in gfx908 gfx942 gfx1100 gfx1201; do \
// RUN:   %{compile}=$gpu | llvm-objdump -d - | FileCheck %s --check-prefix=AMD || exit 1; done
// RUN: %{compile}=sm_80 | FileCheck %s --check-prefix=PTX
#include "bare_kernel.hpp"

#include <sycl/detail/matrix_kind.hpp>

// AMD-NOT: {{saveexec|v_cmpx|s_cbranch}}
// AMD: {{v_mfma|v_wmma}}
// AMD: s_cbranch_execz
// PTX-NOT: bra
// PTX: mma.sync
// PTX: bra
void store_from_some_lanes(float *data) {
  kernel<class some_lanes>([=] {
    constexpr matrix_element half = matrix_element::fp16, sum = matrix_element::fp32;
    constexpr unsigned A = matrix_kind{half, half, matrix_use::a, true, 16, 16}.pack();
    constexpr unsigned B = matrix_kind{half, half, matrix_use::b, false, 16, 16}.pack();
    constexpr unsigned C = matrix_kind{sum, sum, matrix_use::accumulator, false, 16, 16}.pack();
    float a[16], b[16], c[32] = {};
    __falx_matrix_load(A, true, a, data, 16);
    __falx_matrix_load(B, false, b, data + 128, 16);
    __falx_matrix_mad(C, A, B, C, c, a, b, c);
    if (__falx_lane_id() < 5)
      data[item()] = c[0];
  });
}
