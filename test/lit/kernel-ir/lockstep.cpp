// A tree reduction in local memory that counts on a sub-group's running in lockstep, with no
// barrier, still exchanges its values once specialisation has unrolled it.
// RUN: %device_pass %s > %t.ll
// DEFINE: %{compile} = falx-device-compile %t.ll --kind=nd_range --assume=0,0,0,256,4,0,4,8
// DEFINE: %{ptx} = %{compile} --offload-arch=sm_90
#include "bare_kernel.hpp"

class unsynchronised;
class synchronised;
class marked;

template <bool Barriers> void reduce(int width, float *data) {
  float *const partial = static_cast<float *>(__falx_local_memory());
  const int id = __falx_local_id(0), lane = id % width;
  partial[id] = data[item()];
  for (int half = width / 2; half > 0; half /= 2) {
    if (Barriers)
      __falx_barrier(team::sub_group);
    if (lane < half)
      partial[id] += partial[id + half];
  }
  if (lane == 0)
    data[item()] = partial[id];
}

void run(int width, float *data) {
  // Each of the three steps stores its sum before the next reads a neighbour's.
  // RUN: %{ptx} --only=_ZTS14unsynchronised | FileCheck %s
  // CHECK: ld{{.*}}shared{{.*}}+16]
  // CHECK: st.volatile.shared
  // CHECK: ld.volatile.shared{{.*}}+8]
  // CHECK: st.volatile.shared
  // CHECK: ld.volatile.shared{{.*}}+4]
  // RUN: %{compile} --offload-arch=gfx942 --only=_ZTS14unsynchronised | llvm-objdump -d - \
  // RUN:   | FileCheck %s --check-prefix=AMD
  // AMD: ds_read_b32 {{.*}} offset:16
  // AMD: ds_write_b32
  // AMD: ds_read_b32 {{.*}} offset:8
  // AMD: ds_write_b32
  // AMD: ds_read_b32 {{.*}} offset:4
  kernel<unsynchronised>([width, data] { reduce<false>(width, data); });

  // RUN: %{ptx} --only=_ZTS12synchronised \
  // RUN:   | FileCheck %s --check-prefix=PLAIN --implicit-check-not=volatile
  // PLAIN: st.shared
  kernel<synchronised>([width, data] { reduce<true>(width, data); });

  // The program's own `volatile` gets the instructions for local memory too.
  // RUN: %{compile} --offload-arch=gfx942 --only=_ZTS6marked | llvm-objdump -d - \
  // RUN:   | FileCheck %s --check-prefix=MARKED --implicit-check-not=flat_
  // MARKED: ds_read_b32
  // MARKED: ds_write_b32
  kernel<marked>([width] {
    volatile float *const own = static_cast<float *>(__falx_local_memory()) + __falx_local_id(0);
    own[0] = own[width];
  });
}
