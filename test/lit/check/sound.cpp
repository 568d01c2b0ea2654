// --falx-check reports nothing on right programs, even those that come close to a fault.
// RUN: %falx --falx-check -O2 %s -o %t && %t
#include "check.hpp"

#include <sycl/sycl.hpp>

#include <algorithm>
#include <vector>

constexpr int evens[] = {0, 2, 4}, odds[] = {1, 3, 5};

void pointers(sycl::queue &queue) {
  int *data = sycl::malloc_shared<int>(4, queue);
  int **table = sycl::malloc_host<int *>(1, queue);
  *table = data;
  sycl::buffer<int> buffer(4);
  queue.submit([&](sycl::handler &group) {
    sycl::accessor values(buffer, group);
    group.single_task([=, from_one = data - 1, end = data + 4] {
      std::fill(&values[0], &values[4], 2);
      from_one[1] = (&values[4])[-1];
      int own[3] = {7, 8, 9};
      const int *volatile hidden[] = {own, evens, odds, *table};
      end[-1] = hidden[0][*data] + hidden[1][*data] + hidden[2][*data] + *hidden[3];
    });
  });
  queue.wait();
  EXPECT(data[3] == 9 + 4 + 5 + 2);
}

void local_memory(sycl::queue &queue) {
  using counter =
      sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::work_group>;
  int *sums = sycl::malloc_shared<int>(4, queue);
  queue.submit([&](sycl::handler &group) {
    sycl::local_accessor<char> bytes(20, group);
    group.parallel_for(sycl::nd_range<2>({8, 10}, {4, 5}), [=](sycl::nd_item<2> item) {
      int &arrived = *sycl::ext::oneapi::group_local_memory<int>(item.get_group(), 0);
      const std::size_t id = item.get_local_linear_id();
      bytes[id] = 1;
      sycl::group_barrier(item.get_sub_group());
      const char beside = bytes[id ^ 1];
      sycl::group_barrier(item.get_sub_group());
      bytes[id] += beside;
      if (counter(arrived)++ == 19)
        sums[item.get_group_linear_id()] = std::count(bytes.begin(), bytes.end(), 2);
    });
  });
  queue.wait();
  EXPECT(std::count(sums, sums + 4, 20) == 4);
}

int main() {
  sycl::queue queue;
  EXPECT(!queue.get_device().has(sycl::aspect::usm_system_allocations));
  pointers(queue);
  local_memory(queue);
}
