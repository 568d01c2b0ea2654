// --falx-check reports a load or a store of a matrix that leaves its memory or is a race.
// RUN: %falx --falx-check -O2 %s -o %t && %t
// RUN: for fault in 1 2 3 4; do not --crash %t $fault 2>&1; done | FileCheck %s
#include <sycl/sycl.hpp>

#include <cstdlib>

using namespace sycl::ext::oneapi::experimental::matrix;

int main(int argc, char **argv) {
  const int fault = argc > 1 ? std::atoi(argv[1]) : 0;
  sycl::queue queue;
  const sycl::global_ptr<float> data = sycl::malloc_device<float>(5 * 7, queue);
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<float> tile(5 * 7 - (fault == 3), group);
    group.parallel_for(sycl::nd_range<1>(16, 16), [=](sycl::nd_item<1> item) {
      const sycl::sub_group team = item.get_sub_group();
      joint_matrix<sycl::sub_group, float, use::accumulator, 5, 7> m;
      // CHECK: falx-check: out-of-bounds access
      // CHECK-NEXT: reads 4 bytes at offset 140 in 140 bytes of device memory
      // CHECK-NEXT: in {{.*}}faults.cpp:[[@LINE+1]]{{$}}
      joint_matrix_load(team, m, data + (fault == 1), 7, layout::row_major);
      // CHECK: writes 4 bytes at offset 140 in 140 bytes of device memory
      // CHECK-NEXT: in {{.*}}faults.cpp:[[@LINE+1]]{{$}}
      joint_matrix_store(team, m, data + (fault == 2), 5, layout::col_major);
      const auto local = tile.get_multi_ptr<sycl::access::decorated::no>();
      // CHECK: writes 4 bytes at offset 136 in {{.*}}136 bytes
      // CHECK-NEXT: in {{.*}}faults.cpp:[[@LINE+1]]{{$}}
      joint_matrix_store(team, m, local, 7, layout::row_major);
      if (fault != 4)
        sycl::group_barrier(team);
      // CHECK: falx-check: race on local memory
      // CHECK: in {{.*}}faults.cpp:[[@LINE+1]]{{$}}
      joint_matrix_load(team, m, local, 5, layout::col_major);
    });
  });
  queue.wait();
  sycl::free(data.get(), queue);
}
