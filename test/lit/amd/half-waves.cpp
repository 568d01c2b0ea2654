// Sub-groups of 32 on a GPU whose waves have 64 lanes. Nothing may cross between the halves, or
// take a value to be the same in both.
// RUN: %device_pass %s > %t.ll
// DEFINE: %{compile} = falx-device-compile %t.ll --kind=nd_range --offload-arch=gfx942

// RUN: %{compile} --sub-group-size=32 -o %t.half
// RUN: llvm-readelf --notes %t.half | FileCheck %s --check-prefix=NOTES
// NOTES: .wavefront_size: 64
// RUN: llvm-objdump -d %t.half | FileCheck %s --check-prefix=HALF \
// RUN:   --implicit-check-not=row_bcast:31 --implicit-check-not=v_readlane \
// RUN:   --implicit-check-not=v_readfirstlane
// HALF: row_bcast:15
// HALF: ds_bpermute_b32

// RUN: %{compile} | llvm-objdump -d - | FileCheck %s --check-prefix=WHOLE \
// RUN:   --implicit-check-not=ds_bpermute
// WHOLE: row_bcast:31
// WHOLE: v_readlane_b32
#include "bare_kernel.hpp"

class sum;
void run(int *data) {
  kernel<sum>([=] {
    const int total =
        __falx_collective_i32(team::sub_group, collective::reduce, combiner::add, data[item()]);
    data[item()] = __falx_broadcast(team::sub_group, total + item(), __falx_sub_group_id());
  });
}
