// Groups that hold, move, sort and reduce data, of types that need not be trivially copyable.
// libstdc++ 12 warns about its own stable_sort.
// RUN: %falx -O2 --offload-arch=gfx942 -Wno-deprecated-declarations %s -o %t && %t
#include "check.hpp"

#include <algorithm>
#include <numeric>

namespace experimental = sycl::ext::oneapi::experimental;

static void work_group_memory(sycl::queue &queue, int *out) {
  queue
      .submit([&](sycl::handler &group) {
        experimental::work_group_memory<int> scalar(group);
        experimental::work_group_memory<int[8]> row(group);
        experimental::work_group_memory<int[][4]> table(2, group);
        group.parallel_for(sycl::nd_range<1>(16, 8), [=](sycl::nd_item<1> item) {
          const int self = item.get_local_id(0);
          if (self == 0)
            scalar = 100 * item.get_group(0);
          row[self] = self;
          table[self / 4][self % 4] = 10 * self;
          sycl::group_barrier(item.get_group());
          out[item.get_global_id(0)] = scalar + row[7 - self] + table.get_multi_ptr()[5];
        });
      })
      .wait();
  EXPECT(out[0] == 57 && out[15] == 150);
  EXPECT(test::throws(sycl::errc::kernel_argument, [&] {
    queue.submit([&](sycl::handler &group) {
      experimental::work_group_memory<int> scalar(group);
      group.single_task([=] { scalar = 1; });
    });
  }));
}

/// Loading striped and storing blocked transposes the array.
static void load_and_store(sycl::queue &queue, int *out) {
  std::iota(out, out + 64, 0);
  queue
      .parallel_for(sycl::nd_range<1>(3, 3),
                    [=](sycl::nd_item<1> item) {
                      sycl::int4 four;
                      int one = 0, two[2];
                      experimental::group_load(
                          item.get_group(), out, four,
                          experimental::properties{experimental::data_placement_striped});
                      experimental::group_store(
                          item.get_group(), four, out,
                          experimental::properties{experimental::alignment<16>});
                      experimental::group_load(item.get_sub_group(), out + 20, sycl::span(two));
                      experimental::group_load(item.get_sub_group(), out + 30, one);
                      experimental::group_store(item.get_sub_group(), one + two[1], out + 40);
                    })
      .wait();
  const int transposed[] = {0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11, 12};
  EXPECT(std::equal(transposed, transposed + 13, out) && out[42] == 32 + 25);
}

static void sorting(sycl::queue &queue, int *out, int count) {
  const auto by_last_digit = [](int a, int b) { return a % 10 < b % 10; };
  for (int i = 0; i < count + 24; ++i)
    out[i] = i * 7919 % 1009;
  std::vector<int> expected(out, out + count + 24);
  std::stable_sort(expected.begin(), expected.begin() + count, by_last_digit);
  std::sort(expected.begin() + count, expected.end());

  queue
      .submit([&](sycl::handler &group) {
        const std::size_t bytes =
            experimental::default_sorters::joint_sorter<>::memory_required<int>(
                sycl::memory_scope::work_group, std::max(count, 48));
        sycl::local_accessor<std::byte> scratch(bytes + 1, group);
        group.parallel_for(sycl::nd_range<1>(24, 24), [=](sycl::nd_item<1> item) {
          const sycl::span unaligned(&scratch[1], bytes);
          experimental::joint_sort(experimental::group_with_scratchpad(item.get_group(), unaligned),
                                   out, out + count, by_last_digit);
          int &mine = out[count + item.get_local_id(0)];
          mine = experimental::sort_over_group(
              item.get_group(), mine, experimental::default_sorters::group_sorter<int>(unaligned));
        });
      })
      .wait();
  EXPECT(std::equal(expected.begin(), expected.end(), out));
}

static void pairs(sycl::queue &queue, int *out) {
  using value_and_place = std::pair<float, int>;
  static_assert(!std::is_trivially_copyable_v<value_and_place>);
  auto *const least = sycl::malloc_shared<value_and_place>(1, queue);
  const auto smaller = [](value_and_place a, value_and_place b) { return b < a ? b : a; };
  *least = {1e9f, -1};
  queue
      .parallel_for(
          1000, sycl::reduction(least, smaller),
          [](sycl::id<1> i, auto &result) { result.combine({sycl::fabs(i[0] - 617.25f), i}); })
      .wait();
  EXPECT(*least == value_and_place(0.25f, 617));
  sycl::free(least, queue);

  queue
      .parallel_for(sycl::nd_range<1>(40, 40),
                    [=](sycl::nd_item<1> item) {
                      const int self = item.get_local_id(0);
                      out[self] = sycl::reduce_over_group(
                                      item.get_group(), value_and_place(sycl::abs(self - 33), self),
                                      smaller)
                                      .second;
                    })
      .wait();
  EXPECT(out[0] == 33 && out[39] == 33);
}

int main() {
  sycl::queue queue;
  int *const out = sycl::malloc_shared<int>(400, queue);
  work_group_memory(queue, out);
  load_and_store(queue, out);
  for (const int count : {0, 1, 2, 5, 64, 301})
    sorting(queue, out, count);
  pairs(queue, out);
  sycl::free(out, queue);
}
