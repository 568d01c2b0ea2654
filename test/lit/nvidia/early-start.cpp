// From sm_90 a kernel may start early, and so waits for the one before it. The wait is in a loop
// of its own, since the driver moves no load ahead of that.
// RUN: %device_pass %s > %t.ll
// RUN: falx-device-compile %t.ll --offload-arch=sm_90 | FileCheck %s
// RUN: falx-device-compile %t.ll --offload-arch=sm_90 --packed | llvm-strings | grep '^_ZTS6copies 32 '
// RUN: falx-device-compile %t.ll --offload-arch=sm_89 | not grep -a griddepcontrol
// RUN: falx-device-compile %t.ll --offload-arch=sm_89 --packed | llvm-strings | grep '^_ZTS6copies 0 '
// CHECK-NOT: {{ld|st}}.global
// CHECK: [[WAIT:\$L__BB[0-9_]+]]:
// CHECK-NEXT: griddepcontrol.wait;
// CHECK-NOT: {{ld|st}}.global
// CHECK: bra [[WAIT]];
// CHECK: ld.global
#include "bare_kernel.hpp"

class copies;
void run(const int *from, int *to) {
  kernel<copies>([=] { to[item()] = from[item()]; });
}
