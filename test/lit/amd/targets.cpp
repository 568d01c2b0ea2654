// Target IDs, wave sizes, and the errors for those that do not exist.
// RUN: %device_pass %s > %t.ll
// DEFINE: %{compile} = falx-device-compile %t.ll --kind=nd_range
// DEFINE: %{notes} = llvm-readelf --notes - | FileCheck %s --check-prefix

// RUN: %{compile} --offload-arch=gfx90a:xnack-:sramecc+ | %{notes}=MODES
// MODES: .wavefront_size: 64
// MODES: amdhsa.target: 'amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-'

// RUN: %{compile} --offload-arch=gfx1201 | %{notes}=WAVE32
// WAVE32: .wavefront_size: 32
// RUN: %{compile} --offload-arch=gfx1100 --sub-group-size=64 --group-size=128 | %{notes}=WAVE64
// WAVE64: .max_flat_workgroup_size: 128
// WAVE64: .wavefront_size: 64

// RUN: not %{compile} --offload-arch=gfx942 --sub-group-size=16 2> %t.errors
// RUN: not %{compile} --offload-arch=gfx1100:xnack+ 2>> %t.errors
// RUN: not %{compile} --offload-arch=gfx90a:xnack 2>> %t.errors
// RUN: not %{compile} --offload-arch=gfx999 2>> %t.errors
// RUN: FileCheck %s < %t.errors
// CHECK: the kernel 'store' requires a sub-group size of 16, which gfx942 does not have
// CHECK: gfx1100 has no xnack mode; remove it from 'gfx1100:xnack+'
// CHECK: 'gfx90a:xnack' is not a target ID
// CHECK: unknown target 'gfx999'; the known ones are
// CHECK-NEXT: AMD: gfx801, {{.*}}gfx942, gfx950, {{.*}}gfx1201
// CHECK-NEXT: NVIDIA: sm_70, {{.*}}sm_90
// CHECK-NEXT: CPU: native
#include "bare_kernel.hpp"

class store;
void run(unsigned *out) {
  kernel<store>([=] { out[item()] = __falx_lane_id(); });
}
