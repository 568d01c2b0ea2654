// A read just beyond a local accessor does not fault if the kernel holds another accessor after it.
// RUN: %falx -O2 %s -o %t && %t
#include "check.hpp"

int main() {
  constexpr int items = 256, beyond = 200;
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(2 * items, queue);
  queue
      .submit([&](sycl::handler &cgh) {
        const sycl::local_accessor<int> scratch(items, cgh), values(items, cgh);
        cgh.parallel_for(sycl::nd_range<1>(items, items),
                         [values, scratch, out](sycl::nd_item<1> item) {
                           const int id = item.get_local_id(0);
                           values[id] = id;
                           scratch[id] = 1;
                           sycl::group_barrier(item.get_group());
                           out[id] = values[items - 1 - id] + scratch[0];
                           out[items + id] = values[id + beyond];
                         });
      })
      .wait();
  for (int id = 0; id < items; ++id)
    EXPECT(out[id] == items - id && (id + beyond >= items || out[items + id] == id + beyond));
  sycl::free(out, queue);
}
