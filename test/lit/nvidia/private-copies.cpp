// The optimiser may drop a private copy of constant memory and read the original. It must not then
// read the original as if it were private.
// RUN: rm -rf %t && mkdir %t
// RUN: %falx -O2 --offload-arch=sm_90 --falx-save-images=%t -c %s -o %t/out.o
// RUN: FileCheck %s --implicit-check-not=cvta.to.local < %t/*.sm_90.ptx
#include <sycl/sycl.hpp>

struct table {
  int cells[8];
};

// CHECK-LABEL: .entry _ZTS7Capture(
// CHECK: st.{{(global.)?}}b32 [%rd{{[0-9]+}}], 1;
class Capture;
void capture(sycl::queue &queue, int *out, table captured) {
  queue.single_task<Capture>([=] {
    const auto cell =
        sycl::address_space_cast<sycl::addrspace_private, sycl::access::decorated::no>(
            &captured.cells[*out & 7]);
    *out = cell != nullptr;
  });
}
