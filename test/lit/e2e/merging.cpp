// Launches so large that their variants merge thread blocks. Only a GPU does that.
// RUN: %falx -O2 %s -o %t && env FALX_SPECIALIZE=always %t
#include "check.hpp"

#include <numeric>
#include <vector>

/// Three arrays on the device. The first two start as 0, 1, 2 and so on, and `out` as zeros.
class arrays {
public:
  arrays(sycl::queue &queue, std::size_t count) : queue(queue), count(count) {
    std::vector<int> steps(count);
    std::iota(steps.begin(), steps.end(), 0);
    queue.copy(steps.data(), first, count);
    queue.copy(steps.data(), second, count);
    queue.fill(out, 0, count).wait();
  }
  ~arrays() {
    for (int *each : {first, second, out})
      sycl::free(each, queue);
  }

  void expect(const int *array, int (*wanted)(int index, int count)) {
    std::vector<int> got(count);
    queue.copy(array, got.data(), count).wait();
    for (std::size_t i = 0; i < count; ++i)
      EXPECT(got[i] == wanted(i, count));
  }

  sycl::queue &queue;
  const std::size_t count;
  int *const first = sycl::malloc_device<int>(count, queue);
  int *const second = sycl::malloc_device<int>(count, queue);
  int *const out = sycl::malloc_device<int>(count, queue);
};

constexpr int group = 64;

/// A load behind a test and another load, and one that must see the work-item's own store.
static void gather(arrays on) {
  const int *const index = on.first, last = on.count - 1;
  int *const values = on.second, *const out = on.out;
  on.queue.parallel_for(sycl::nd_range<1>(on.count, group), [=](sycl::nd_item<1> item) {
    const int own = item.get_global_id(0);
    if (own % 3 != 0)
      out[own] += values[last - index[own]] + 1;
    out[index[own]] += 2;
    out[own] *= 2;
  });
  on.expect(out, [](int i, int count) { return i % 3 != 0 ? 2 * (count - i + 2) : 4; });
}

static void mirror_each_group(arrays on) {
  int *const data = on.first;
  on.queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> tile(group, handler);
    handler.parallel_for(sycl::nd_range<1>(on.count, group), [=](sycl::nd_item<1> item) {
      tile[item.get_local_id(0)] = data[item.get_global_id(0)];
      sycl::group_barrier(item.get_group());
      data[item.get_global_id(0)] = tile[group - 1 - item.get_local_id(0)];
    });
  });
  on.expect(data, [](int i, int) { return i ^ (group - 1); });
}

/// With one group in each row, the rows are what is merged.
static void count_groups_in_rows(arrays on) {
  int *const out = on.out;
  const sycl::nd_range<3> shape({2, on.count / group / 2, group}, {1, 1, group});
  on.queue.parallel_for(shape, [=](sycl::nd_item<3> item) {
    out[item.get_global_linear_id()] += item.get_group_linear_id() + item.get_group_range(1);
  });
  on.expect(out, [](int i, int count) { return i / group + count / group / 2; });
}

static void branch_in_range(arrays on) {
  int *const in = on.first, *const out = on.out;
  on.queue.parallel_for(on.count - 1, [=](std::size_t i) {
    if (i % 2 == 0)
      out[i] += in[i + 1];
    else
      out[i] = -1;
  });
  on.expect(out, [](int i, int count) { return i == count - 1 ? 0 : i % 2 == 0 ? i + 1 : -1; });
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  // The device is filled eight times, and then there are a few groups more.
  const std::size_t full =
      8 * 2048 * queue.get_device().get_info<sycl::info::device::max_compute_units>();
  for (const std::size_t count : {full, full + 2 * group, full + 6 * group}) {
    gather({queue, count});
    mirror_each_group({queue, count});
    count_groups_in_rows({queue, count});
    branch_in_range({queue, count});
  }
}
