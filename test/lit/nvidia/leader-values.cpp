// The other work-items pass an uninitialised value, and must still skip the leader's branch.
// RUN: rm -rf %t && %falx -O2 -Wno-uninitialized -c --offload-arch=sm_90 --falx-save-images=%t %s -o %t.o
// RUN: FileCheck %s < %t/leader-values.sm_90.ptx
#include <sycl/sycl.hpp>

// CHECK: setp.ne.b32 [[FOLLOWER:%p[0-9]+]], {{.*}}, 0;
// CHECK: @[[FOLLOWER]] bra
// CHECK: atom
// CHECK: shfl.sync.idx
void run(sycl::queue &queue, int *counter, int *tickets) {
  queue.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    const sycl::sub_group group = item.get_sub_group();
    int ticket;
    if (group.leader())
      ticket = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(
          *counter)++;
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage)
    tickets[item.get_global_id(0)] = sycl::select_from_group(group, ticket, 0);
  });
}
