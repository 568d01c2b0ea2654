// A size that wraps round is an error, never a smaller command.
// RUN: %falx %s -o %t && %t
#include "check.hpp"

template <typename Submit> static bool is_refused(Submit submit) {
  return test::throws(sycl::errc::invalid, submit);
}

int main() {
  sycl::queue queue;
  int *const data = sycl::malloc_shared<int>(2, queue);
  data[0] = 1, data[1] = 2;
  const std::size_t wraps_to_one_int = (std::size_t(1) << 62) + 1, half = std::size_t(1) << 32;
  const auto in_group = [&](auto describe) { return is_refused([&] { queue.submit(describe); }); };

  EXPECT(is_refused([&] { queue.copy(data, data + 1, wraps_to_one_int); }));
  EXPECT(is_refused([&] { queue.fill(data, 7, wraps_to_one_int); }));
  EXPECT(in_group([&](sycl::handler &group) { group.copy(data, data + 1, wraps_to_one_int); }));
  EXPECT(in_group([&](sycl::handler &group) {
    group.parallel_for_work_group(sycl::range(wraps_to_one_int), sycl::range(4), [](auto) {});
  }));
  EXPECT(is_refused([&] {
    queue.parallel_for(sycl::range(half, half), sycl::reduction(data, sycl::plus<>()),
                       [](auto, auto &sum) { sum += 1; });
  }));
  queue.wait();
  EXPECT(data[0] == 1 && data[1] == 2);
  sycl::free(data, queue);

  try {
    (void)sycl::buffer_allocator<int>().allocate(wraps_to_one_int);
    return 1;
  } catch (const std::bad_alloc &) {
    return 0;
  }
}
