// A buffer is always in device memory, so atomics through an accessor are native on every GPU.
// RUN: %falx -O2 --offload-arch=gfx90a --falx-save-images=%t -c %s -o %t.o
// RUN: llvm-objdump -d %t/accessor-atomics.gfx90a.hsaco > %t.s
// RUN: FileCheck %s < %t.s
#include <sycl/sycl.hpp>

template <typename T>
using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

class accessors;
class either;
void run(sycl::handler &group, sycl::buffer<float> &sums, sycl::buffer<int> &peaks, float *usm) {
  const sycl::accessor sum{sums, group};
  const sycl::accessor peak{peaks, group};
  // CHECK-LABEL: <_ZTS9accessors>:
  // CHECK-NOT: cmpswap
  // CHECK: global_atomic_add_f32
  // CHECK-NOT: cmpswap
  // CHECK: global_atomic_smax
  // CHECK-NOT: cmpswap
  group.parallel_for<accessors>(64, [=](sycl::id<1> i) {
    atomic<float>(sum[i / 2]) += usm[i];
    atomic<int>(peak[i / 4]).fetch_max(i);
  });
  // CHECK-LABEL: <_ZTS6either>:
  // CHECK-NOT: atomic_add_f32
  // CHECK: cmpswap
  // CHECK-NOT: atomic_add_f32
  group.parallel_for<either>(64,
                             [=](sycl::id<1> i) { atomic<float>(i % 2 ? sum[i] : usm[i]) += 1; });
}
