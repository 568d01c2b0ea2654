// Which variants have their thread blocks merged. e2e/merging.cpp checks their results.
// The last two facts of a kernel are the number of blocks and their axis.
// RUN: %device_pass %s > %t.ll
// DEFINE: %{compile} = falx-device-compile %t.ll --kind=nd_range
// DEFINE: %{full} = --assume=0,0,0,256,1,0,0,65536,3,0,0,1,8,0,0,5
// DEFINE: %{ptx} = %{compile} --offload-arch=sm_90
// DEFINE: %{facts} = llvm-strings | grep -x '_ZTS[0-9a-z]*\( [0-9]*\)*' | cut -d' ' -f7-
#include "bare_kernel.hpp"

class doubles;
class loops;
class leaves;
class mirrors;
void run(const float *from, float *to, int count) {
  // Every load comes before the first store.
  // RUN: %{ptx} --only=_ZTS7doubles %{full} | FileCheck %s --check-prefix=AHEAD
  // AHEAD-NOT: st.global
  // AHEAD-COUNT-8: ld.global
  // AHEAD-COUNT-8: st.global
  // RUN: %{compile} --offload-arch=gfx942 --only=_ZTS7doubles %{full} | llvm-objdump -d - \
  // RUN:   | FileCheck %s --check-prefix=AMD
  // AMD-NOT: global_store
  // AMD-COUNT-8: global_load
  // AMD-COUNT-8: global_store
  // RUN: %{ptx} --only=_ZTS7doubles %{full} --packed | %{facts} | grep -x '8 0'
  //
  // Enough blocks must remain to fill the device.
  // RUN: %{ptx} --only=_ZTS7doubles --assume=3,0,0,1,8,0,0,2 --packed | %{facts} | grep -x '2 0'
  // RUN: %{ptx} --only=_ZTS7doubles --assume=3,0,0,1,8,0,0,1 --packed | %{facts} | grep -x '1 0'
  // RUN: %{ptx} --only=_ZTS7doubles --assume=1,0,0,3,1,1,0,65000,3,0,0,1,8,0,0,5 --dimensions=2 \
  // RUN:   --packed | %{facts} | grep -x '8 1'
  kernel<doubles>([=] { to[item()] = 2 * from[item()]; });

  // RUN: %{ptx} --only=_ZTS5loops %{full} --packed | %{facts} | grep -x '1 0'
  kernel<loops>([=] {
    for (int i = 0; i < count; ++i)
      to[item()] += from[i];
  });

  // A thread that went on to the next part would meet the others at the wrong barrier.
  // RUN: %{ptx} --only=_ZTS6leaves %{full} --packed | %{facts} | grep -x '1 0'
  kernel<leaves>([=] {
    if (int(item()) >= count)
      return;
    __falx_barrier(team::work_group);
    to[item()] = 1;
  });

  // One part must not overwrite the local memory that another still reads.
  // RUN: %{ptx} --only=_ZTS7mirrors %{full} | FileCheck %s --check-prefix=SHARED
  // SHARED: st.shared
  // SHARED: bar.sync
  // SHARED: ld.shared
  // SHARED: bar.sync
  // SHARED: st.shared
  kernel<mirrors>([=] {
    auto *const tile = static_cast<float *>(__falx_local_memory());
    tile[__falx_local_id(0)] = from[item()];
    __falx_barrier(team::work_group);
    to[item()] = tile[255 - __falx_local_id(0)];
  });
}
