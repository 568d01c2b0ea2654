// Every id runs exactly once, whatever the range's relation to vector widths and group sizes.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

constexpr std::size_t capacity = 70000, margin = 64;

/// `launch` must add one to each of the first `count` elements, and touch nothing round them.
template <typename Launch> void expect_once(sycl::queue &queue, std::size_t count, Launch launch) {
  static int *const memory = sycl::malloc_shared<int>(capacity + 2 * margin, queue);
  queue.fill(memory, 0, count + 2 * margin).wait();
  launch(memory + margin).wait();
  for (std::size_t i = 0; i < count + 2 * margin; ++i)
    EXPECT(memory[i] == (i >= margin && i < margin + count));
}

template <int Dimensions> void check(sycl::queue &queue, sycl::range<Dimensions> all) {
  expect_once(queue, all.size(), [&](int *hits) {
    return queue.parallel_for(all, [=](sycl::item<Dimensions> it) { ++hits[it.get_linear_id()]; });
  });
}

template <int Dimensions>
void check(sycl::queue &queue, sycl::range<Dimensions> groups, sycl::range<Dimensions> group) {
  expect_once(queue, groups.size() * group.size(), [&](int *hits) {
    return queue.parallel_for(
        sycl::nd_range(groups * group, group),
        [=](sycl::nd_item<Dimensions> it) { ++hits[it.get_global_linear_id()]; });
  });
}

int main() {
  sycl::queue queue(sycl::default_selector_v, [](auto errors) { EXPECT(errors.size() == 0); });
  using sycl::range;
  for (std::size_t count : {0, 1, 15, 16, 17, 63, 1031})
    check(queue, range(count));
  for (range<2> all : {range(0, 5), range(5, 0), range(1, 97), range(97, 1), range(13, 37),
                       range(3, 48), range(65537, 1)})
    check(queue, all);
  for (range<3> all : {range(1, 1, 1), range(2, 0, 2), range(7, 5, 3), range(3, 2, 33)})
    check(queue, all);

  for (std::size_t size : {1, 7, 16, 100, 256})
    check(queue, range(3), range(size));
  check(queue, range(0), range(8));
  for (range<2> group : {range(1, 1), range(8, 8), range(3, 24), range(5, 7), range(2, 32)})
    check(queue, range(2, 3), group);
  for (range<3> group : {range(4, 4, 4), range(9, 1, 1), range(2, 3, 16)})
    check(queue, range(2, 1, 3), group);

  // Braced sizes with braced events, and dimensions that are spelt out.
  expect_once(queue, 15, [&](int *hits) {
    return queue.parallel_for({3, 5}, {sycl::event(), sycl::event()},
                              [=](sycl::item<2> it) { ++hits[it.get_linear_id()]; });
  });
  expect_once(queue, 6, [&](int *hits) {
    const sycl::event first = queue.parallel_for<class plain, 1>(3, [=](int i) { ++hits[i]; });
    return queue.parallel_for<class grouped, 1>(
        sycl::nd_range<1>(3, 3), first,
        [=](sycl::nd_item<1> it) { ++hits[3 + it.get_global_id()]; });
  });

  // A kernel with a loop ends its rows with a mask, not with scalar code.
  expect_once(queue, 7 * 21, [&](int *hits) {
    return queue.parallel_for(range(7, 21), [=](sycl::item<2> it) {
      std::size_t rest = it.get_linear_id() + 1;
      while (rest != 1)
        rest = rest % 2 ? 3 * rest + 1 : rest / 2;
      hits[it.get_linear_id()] += rest;
    });
  });
}
