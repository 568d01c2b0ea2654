// A collective stays one barrier between two branches on the same condition. The kernel has no
// barrier of its own, so the compiler must declare one.
// RUN: %falx -O2 %s -o %t && env FALX_DEVICE=cpu %t
#include "check.hpp"

using shorts = sycl::marray<short, 7>;
constexpr short items = 32;

int main() {
  sycl::queue queue;
  auto *out = sycl::malloc_shared<shorts>(2, queue);
  const auto kernel = [=](sycl::nd_item<1> it) {
    const shorts own(short(it.get_local_linear_id() + 1));
    const shorts first = sycl::group_broadcast(it.get_group(), own, items - 1);
    if (it.get_local_linear_id() == 0)
      out[0] = first;
    const shorts second = sycl::group_broadcast(it.get_group(), own, items - 1);
    if (it.get_local_linear_id() == 0)
      out[1] = second;
  };
  queue.parallel_for(sycl::nd_range<1>(items, items), kernel).wait();
  EXPECT(sycl::all(out[0] == items) && sycl::all(out[1] == items));
  sycl::free(out, queue);
}
