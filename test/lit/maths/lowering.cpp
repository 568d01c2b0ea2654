// What each kind of maths operation becomes, so that a regression shows without a timer.
// RUN: rm -rf %t && mkdir %t
// RUN: %falx -O2 --offload-arch=sm_90 --falx-save-images=%t -c %s -o %t/out.o
// RUN: FileCheck %s < %t/lowering.sm_90.ptx
#include <sycl/sycl.hpp>

// Both share one reduction, whose first step multiplies by 2/pi.
// CHECK-LABEL: .entry {{.*}}4bothEv(
// CHECK:       0f3F22F983
// CHECK-NOT:   0f3F22F983
// CHECK:       ret;
void run_both(sycl::queue &queue, float *a) {
  queue.single_task<class both>([=] { *a = sycl::sin(*a) * sycl::cos(*a); });
}

// The last step of tan is a reciprocal, which comes before the loop.
// CHECK-LABEL: .entry {{.*}}9invariantEv(
// CHECK:       rcp.approx
// CHECK:       [[LOOP:\$L__BB[0-9_]+]]:{{[[:space:]]+}}ld.global
// CHECK-NEXT:  mul.rn.f32
// CHECK:       bra [[LOOP]];
// CHECK-NOT:   rcp.approx
// CHECK:       ret;
void run_invariant(sycl::queue &queue, float *a, float angle, int n) {
  queue.single_task<class invariant>([=] {
    for (int i = 0; i < n; ++i)
      a[i] *= sycl::tan(angle);
  });
}

// CHECK-LABEL:   .entry {{.*}}4cubeEv(
// CHECK-NOT:     fma
// CHECK-COUNT-2: mul.rn.f64
// CHECK-NOT:     {{fma|mul}}
// CHECK:         ret;
void run_cube(sycl::queue &queue, double *a) {
  queue.single_task<class cube>([=] { *a = sycl::pow(*a, 3.0); });
}

// CHECK-LABEL: .entry {{.*}}7of_halfEv(
// CHECK-NOT:   fma
// CHECK:       lg2.approx
// CHECK-NOT:   fma
// CHECK:       sqrt.approx
// CHECK:       ret;
void run_of_half(sycl::queue &queue, sycl::half *a) {
  queue.single_task<class of_half>([=] { *a = sycl::sqrt(sycl::log(*a)); });
}

// CHECK-LABEL: .entry {{.*}}9constantsEv(
// CHECK:       ld.const{{.*}}falx_doubles
void run_constants(sycl::queue &queue, double *a) {
  queue.single_task<class constants>([=] { *a = sycl::exp(*a); });
}
