// Compiled today, and linked with the stored features.o.
#include "check.hpp"
#include "features.hpp"

SYCL_EXTERNAL int adjust(int value) { return 3 * value; }

int main() {
  sycl::queue queue;
  sycl::buffer<int> data{32};
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor values{data, group, sycl::no_init};
    group.parallel_for(32, [=](sycl::id<1> i) { values[i] = i; });
  });
  EXPECT(sum(queue, data) == 31 * 32 / 2);

  reverse_runs(queue, data);
  negate_first(queue, data);
  EXPECT(data.get_host_access()[0] == -(15 + 15));
  EXPECT(data.get_host_access()[31] == 16 + 31);

  count(queue, 5);
  queue.single_task([] { counter.get() *= 2; }).wait();
  int counted = 0;
  queue.copy(counter, &counted).wait();
  EXPECT(counted == (100 + 3 * 5) * 2);

  EXPECT(test::throws(sycl::errc::kernel_not_supported, [&] { need_accelerator(queue); }));
}
