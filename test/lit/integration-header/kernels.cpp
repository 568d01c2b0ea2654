// The integration header describes each kernel, and agrees with the kernel IR on its name.
// RUN: rm -rf %t && %falx -O2 -c %s -o %t.o --offload-arch=gfx942,sm_90,x86-64-v3 \
// RUN:   --falx-save-images=%t
// RUN: llvm-dis %t/kernels.bc -o %t/kernels.ll
// RUN: cat %t/kernels.h %t/kernels.ll | FileCheck %s
// RUN: llvm-objdump -d %t/kernels.gfx942.hsaco | FileCheck %s --check-prefix=AMD
// RUN: FileCheck %s --check-prefix=PTX < %t/kernels.sm_90.ptx
// RUN: llvm-objdump -h %t.o | FileCheck %s --check-prefix=OBJECT
#include <sycl/sycl.hpp>

class store_seven;
class tile;

// CHECK:      // Kernel 0, from "{{.*}}kernels.cpp:[[#@LINE+5]]"
// CHECK-NEXT: //   8 bytes at 0: "out" of type "int *"
// AMD: <_ZTS11store_seven>:
// PTX: .entry _ZTS11store_seven(
void seven(sycl::queue &queue, int *out) {
  queue.single_task<store_seven>([=] { *out = 7; });
}

struct pair {
  char tag;
  sycl::accessor<int> data[2];
};

// CHECK:      // Kernel 1
// CHECK-NEXT: //   [[#]] bytes at 0: "both" of type "pair"
// CHECK-NEXT: //   1 bytes at 0: "both.tag" of type "char"
// CHECK-NEXT: //   [[#SIZE:]] bytes at 8: "both.data"
// CHECK-NEXT: //   [[#]] bytes at [[#SIZE+8]]: "shared"
// CHECK-NEXT: slots_1[] = {
// CHECK-SAME: {FALX_SLOT_ACCESSOR, 8}, {FALX_SLOT_ACCESSOR, [[#div(SIZE,2)+8]]},
// CHECK-SAME: {FALX_SLOT_LOCAL_ACCESSOR, [[#SIZE+8]]}
void tiled(sycl::handler &cgh, pair both, sycl::local_accessor<double> shared) {
  cgh.parallel_for<tile>(sycl::nd_range<2>({4, 16}, {4, 16}),
                         [both, shared](sycl::nd_item<2>) [[sycl::reqd_work_group_size(4, 16)]] {
                           shared[0] = both.data[1][0];
                         });
}

// CHECK:      {"_ZTS11store_seven", &record, nullptr, 0, 8, FALX_KERNEL_SINGLE_TASK, 1,
// CHECK-SAME:  false, 0, {0, 0, 0}, 0x0u,
// CHECK-NEXT: {"_ZTS4tile", &record, slots_1, 3, [[#]], FALX_KERNEL_ND_RANGE, 2,
// CHECK-SAME:  false, 0, {16, 4, 1}, 0x80u,
// CHECK:      // For "the JIT"
// CHECK:      // For "gfx942"
// CHECK:      // For "sm_90"
// CHECK:      // For "x86-64-v3"
// CHECK:      falx_register_module(&record)
// CHECK:      record_of<hashed<{{.*}}>> = unit::kernels + 0;

// CHECK: define amdgpu_kernel void @_ZTS11store_seven(ptr addrspace(4) {{.*}}byref([8 x i8])
// CHECK: store i32 7,

// OBJECT: .falx.images
