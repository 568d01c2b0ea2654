// With -g, gdb stops inside a CPU kernel and prints its variables, on both sides of a barrier.
// RUN: %falx -g -O0 %s -o %t
// RUN: env FALX_DEVICE=cpu gdb -nx -batch -x %S/Inputs/session.gdb %t | FileCheck %s
#include <sycl/sycl.hpp>

struct point {
  float x, y;
};

float norm(point where) {
  const float sum = where.x * where.x + where.y * where.y;
  return sum;
}

int main() {
  sycl::queue queue;
  float *out = sycl::malloc_shared<float>(64, queue);
  const int scale = queue.is_in_order() ? 2 : 3;
  queue.parallel_for(64, [=](sycl::id<1> id) {
    const int index = id;
    out[index] = norm({float(scale), float(index)});
  });
  queue.wait();
  queue.submit([&](sycl::handler &group) {
    sycl::local_accessor<int> tile(8, group);
    group.parallel_for(sycl::nd_range<1>(64, 8), [=](sycl::nd_item<1> item) {
      const int global = item.get_global_id(0), local = global % 8;
      int pair[2] = {global, -global};
      tile[local] = global;
      sycl::group_barrier(item.get_group());
      const int mirrored = tile[7 - local];
      out[global] = mirrored + pair[1] * scale;
    });
  });
  queue.wait();
}

// CHECK:      #0 norm {{.*}}gdb.cpp:12
// CHECK-NEXT: #1 {{.*}}lambda{{.*}}gdb.cpp:21
// CHECK:      $1 = {x = 3, y = 4}
// CHECK-NEXT: $2 = 25
// CHECK:      $3 = 4
// CHECK-NEXT: $4 = 3

// CHECK:      32 out[global] = mirrored
// CHECK-NEXT: global = 21
// CHECK-NEXT: local = 5
// CHECK-NEXT: pair = {21, -21}
// CHECK-NEXT: mirrored = 18
// CHECK-NEXT: $5 = 3
// CHECK-NEXT: $6 = 450
// CHECK:      exited normally
