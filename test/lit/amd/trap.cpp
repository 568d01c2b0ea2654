// A trap before other code compiles for every GPU. LLVM 22.1 would crash on this one for RDNA 3.
// RUN: %device_pass %s > %t.ll
// RUN: for arch in gfx90a gfx1030 gfx1100 gfx1103 gfx1151 gfx1201; do \
// RUN:   falx-device-compile %t.ll --kind=nd_range --offload-arch=$arch | llvm-objdump -d - \
// RUN:     | FileCheck %s || exit 1; done
// CHECK-LABEL: <_ZTS6aborts>:
// CHECK-DAG: s_trap 2
// CHECK-DAG: global_store
// CHECK-LABEL: <_ZTS13checks_bounds>:
// CHECK-DAG: s_trap 2
// CHECK-DAG: global_store
// CHECK-LABEL: <_ZTS14traps_in_loops>:
// CHECK-DAG: s_trap 2
// CHECK-DAG: global_store
#include "bare_kernel.hpp"

#include <array>
#include <cstdlib>

class aborts;
class checks_bounds;
class traps_in_loops;
void run(int *in, int *out) {
  kernel<aborts>([=] {
    if (in[0])
      std::abort();
    out[item()] = 1;
  });
  kernel<checks_bounds>([=] { out[item()] = std::array{1, 2, 3, 4}.at(in[1]); });
  kernel<traps_in_loops>([=] {
    for (int i = 0; i < in[2]; ++i) {
      if (in[i + item()] < 0 || in[3] == i)
        __builtin_trap();
      out[item() * i] = i;
    }
  });
}
