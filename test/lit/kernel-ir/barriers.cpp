// No kind of alias analysis sees through a barrier, on either kind of GPU.
// RUN: %device_pass %s > %t.ll
// RUN: falx-device-compile %t.ll --kind=nd_range --offload-arch=sm_90 | FileCheck %s --check-prefix=PTX
// RUN: falx-device-compile %t.ll --kind=nd_range --offload-arch=gfx942 | llvm-objdump -d - \
// RUN:   | FileCheck %s --check-prefix=AMD
#include "bare_kernel.hpp"

// Another work-item may read the first value, and write the one that is read back.
template <team Scope> void exchange(int *__restrict tile, int *__restrict out) {
  int &own = tile[__falx_local_id(0)];
  own = 1;
  __falx_barrier(Scope);
  out[item()] = own;
  __falx_barrier(Scope);
  own = 2;
}

class restricted;
class restricted_in_wave;
class retyped;
void run(int *out, float *shared) {
  // PTX-LABEL: .entry _ZTS10restricted(
  // PTX: st.shared
  // PTX: bar.sync
  // PTX: ld.shared
  // PTX: bar.sync
  // PTX: st.shared
  // AMD-LABEL: <_ZTS10restricted>:
  // AMD: ds_write
  // AMD: s_barrier
  // AMD: ds_read
  // AMD: s_barrier
  // AMD: ds_write
  kernel<restricted>(
      [=] { exchange<team::work_group>(static_cast<int *>(__falx_local_memory()), out); });

  // PTX-LABEL: .entry _ZTS18restricted_in_wave(
  // PTX: st.shared
  // PTX: bar.warp.sync
  // PTX: ld.shared
  // PTX: bar.warp.sync
  // PTX: st.shared
  // AMD-LABEL: <_ZTS18restricted_in_wave>:
  // AMD: ds_write
  // AMD: ds_read
  // AMD: ds_write
  kernel<restricted_in_wave>(
      [=] { exchange<team::sub_group>(static_cast<int *>(__falx_local_memory()), out); });

  // Memory changes its type at a barrier. AMD's scalar cache would not see the store.
  // PTX-LABEL: .entry _ZTS7retyped(
  // PTX: st.global
  // PTX: bar.sync
  // PTX: ld.global.b32
  // AMD-LABEL: <_ZTS7retyped>:
  // AMD: global_store
  // AMD: s_barrier
  // AMD: global_load
  kernel<retyped>([=] {
    shared[item()] = 1;
    __falx_barrier(team::work_group);
    out[item()] = *reinterpret_cast<int *>(shared);
  });
}
