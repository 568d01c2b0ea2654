// However Clang passes a function object, its entry takes the bytes by reference and calls nothing.
// RUN: %device_pass %s | falx-device-compile - --kind=nd_range --dimensions=2 --group-size=16,4 \
// RUN:   -O0 | FileCheck %s --implicit-check-not=define --implicit-check-not=alloca
#include "bare_kernel.hpp"

[[gnu::noinline]] static int twice(int x) { return 2 * x; }
static int apply(int (*function)(int), int x) { return function(x); }

class one_pointer;
class two_members;
class nothing;
void run(int *out, int x) {
  // CHECK: define amdgpu_kernel void @_ZTS11one_pointer(ptr addrspace(4) {{.*}}byref([8 x i8]) align 8
  // CHECK: store i32 14
  kernel<one_pointer>([=] { *out = apply(twice, 7); });
  // CHECK: define amdgpu_kernel void @_ZTS11two_members(ptr addrspace(4) {{.*}}byref([16 x i8]) align 8
  kernel<two_members>([=] { *out = x; });
  // CHECK: define amdgpu_kernel void @_ZTS7nothing(ptr addrspace(4) {{.*}}byref([1 x i8]) align 1
  kernel<nothing>([] {});
}

// Stored objects hold these names.
// CHECK: "falx-dimensions"="2" "falx-group-size-0"="16" "falx-group-size-1"="4" "falx-group-size-2"="1" "falx-kind"="2"
// CHECK: !"falx.opt-level", i32 0}
// CHECK: !"falx.checked", i32 0}
// CHECK: !"falx.unsafe-atomics", i32 0}
