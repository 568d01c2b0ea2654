// With FALX_RANGES, each submit is a range of ROCTx or NVTX.
// RUN: rm -rf %t && mkdir %t && %falx %s -o %t/app && export LD_LIBRARY_PATH=%t
// RUN: clang-22 -shared -fPIC %S/Inputs/ranges.c -o %t/librocprofiler-sdk-roctx.so
// RUN: cp %t/librocprofiler-sdk-roctx.so %t/libnvtx3interop.so.1
// RUN: env FALX_RANGES=roctx %t/app | FileCheck %s -DTOOL=roctx --match-full-lines
// RUN: env FALX_RANGES=nvtx %t/app | FileCheck %s -DTOOL=nvtx --match-full-lines
// RUN: %t/app 2>&1 | count 0

// RUN: env FALX_RANGES=yes %t/app 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: falx: FALX_RANGES=yes is ignored: set it to roctx or nvtx.
#include <sycl/sycl.hpp>

class step;

int main() {
  sycl::queue q;
  int *const value = sycl::malloc_device<int>(1, q);
  // CHECK: [[TOOL]] push fill
  // CHECK-NEXT: [[TOOL]] pop
  q.fill(value, 0, 1).wait();
  // CHECK-NEXT: [[TOOL]] push step
  // CHECK-NEXT: [[TOOL]] pop
  q.single_task<step>([=] { ++*value; }).wait();
  sycl::free(value, q);
}
