// The tuning of range kernels that are written with SYCL's own types, on both kinds of GPU.
// RUN: rm -rf %t && mkdir %t
// RUN: %falx -O2 --offload-arch=sm_89,gfx942 --falx-save-images=%t -c %s -o %t/out.o
// RUN: FileCheck %s < %t/*.sm_89.ptx
// RUN: llvm-objdump -d %t/*.gfx942.hsaco | FileCheck %s --check-prefix=AMD
#include <sycl/sycl.hpp>

// Four items a thread, whose loads all come before the first store.
// CHECK-LABEL: .entry _ZTS5Scale(
// CHECK: ld.global
// CHECK-NOT: st.global
// CHECK-COUNT-3: ld.global
// CHECK-COUNT-4: st.global
// AMD-LABEL: <_ZTS5Scale>:
// AMD-COUNT-4: global_load_dword v
// AMD-COUNT-4: global_store_dword v
class Scale;
void scale(sycl::queue &queue, float *out, const float *in) {
  queue.parallel_for<Scale>(1000, [=](sycl::id<1> i) { out[i] = sycl::rsqrt(in[i]); });
}

// So too in two dimensions, through accessors and the operators of an id.
// CHECK-LABEL: .entry _ZTS5Shift(
// CHECK: ld.global
// CHECK-NOT: st.global
// CHECK-COUNT-3: ld.global
// CHECK-COUNT-4: st.global
class Shift;
void shift(sycl::handler &group, sycl::accessor<float, 2> out, sycl::accessor<float, 2> in) {
  group.parallel_for<Shift>(out.get_range(), [=](sycl::id<2> i) { out[i] = in[i + 1]; });
}

// A maths instruction does not keep a loop from being unrolled.
// CHECK-LABEL: .entry _ZTS3Sum(
// CHECK-COUNT-3: rsqrt.approx
class Sum;
void sum(sycl::queue &queue, float *out, const float *in, std::size_t count) {
  queue.parallel_for<Sum>(1000, [=](sycl::id<1> i) {
    float total = 0;
    for (std::size_t each = 0; each < count; ++each)
      total += sycl::rsqrt(in[each]);
    out[i] = total;
  });
}

// A sub-group's stride over a fixed width leaves no loop.
// CHECK-LABEL: .entry _ZTS4Rows(
// CHECK-NOT: bra
// CHECK: ret;
class Rows;
void rows(sycl::queue &queue, float *out, const float *in) {
  queue.parallel_for<Rows>(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    const sycl::sub_group team = item.get_sub_group();
    float total = 0;
    for (int each = team.get_local_linear_id(); each < 128; each += team.get_max_local_range()[0])
      total += in[each];
    out[item.get_global_id(0)] = total;
  });
}
