// Local memory that no argument of the kernel names: work_group_static, and scratch memory.
// RUN: %falx -O2 --offload-arch=gfx942 %s %S/Inputs/other_statics.cpp -o %t && %t
// RUN: not %falx -c --offload-arch=gfx942 -DWITHOUT_GROUPS %s -o /dev/null 2>&1 | FileCheck %s
// CHECK: uses a work_group_static, and has no work-groups; launch it with an nd_range
#include "group_checks.hpp"

namespace syclex = sycl::ext::oneapi::experimental;
using syclex::work_group_static;

work_group_static<int> in_both_files;
static work_group_static<int> in_each_file;
SYCL_EXTERNAL void set_in_other_file(int value);

#ifdef WITHOUT_GROUPS
int main() {
  sycl::queue().single_task([] { in_each_file = 1; });
}
#else

struct alignas(64) aligned {
  double value;
};
struct holder {
  static inline work_group_static<aligned> member;
};

template <int Which> int *at_block_scope() {
  work_group_static<int[64]> values;
  return values;
}

void check_statics(sycl::nd_item<1> it, int &failed) {
  static work_group_static<int[2]> pairs[2];
  work_group_static<int> counter;
  const int self = it.get_local_id(0), size = it.get_local_range(0), group = it.get_group(0);
  at_block_scope<0>()[self] = self + group;
  at_block_scope<1>()[self] = -self;
  if (self == size - 1) {
    in_each_file = 10 + group;
    set_in_other_file(20 + group);
    (&holder::member)->value = 0.5;
    pairs[group][1] = 7;
    counter = 1;
    counter += group;
  }
  sycl::group_barrier(it.get_group());
  const int other = size - 1 - self;
  CHECK(at_block_scope<0>()[other] == other + group && at_block_scope<1>()[other] == -other);
  CHECK(in_each_file == 10 + group && in_both_files == 20 + group);
  CHECK(counter == 1 + group && pairs[group][1] == 7 && (&holder::member)->value == 0.5);
  CHECK(reinterpret_cast<std::uintptr_t>(&holder::member) % 64 == 0);
  CHECK(sycl::address_space_cast<sycl::access::address_space::local_space,
                                 sycl::access::decorated::no>(&counter) != nullptr);
}

/// Scratch memory, a local accessor and a work_group_static keep out of each other's way.
void launch_with_scratch(sycl::queue &queue, std::size_t bytes, int *sums) {
  constexpr int size = 40;
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<int> accessed(size, group);
    const syclex::launch_config config{
        sycl::nd_range<1>(size, size),
        syclex::properties{syclex::work_group_scratch_size{bytes}, syclex::work_group_size<size>}};
    syclex::nd_launch(group, config, [=](sycl::nd_item<1> it) {
      int *const scratch = static_cast<int *>(syclex::get_work_group_scratch_memory());
      const int self = it.get_local_id(0), other = size - 1 - self;
      scratch[self] = self;
      accessed[self] = 100 * self;
      at_block_scope<0>()[self] = 10000 * self;
      sycl::group_barrier(it.get_group());
      sums[other] = scratch[other] + accessed[other] + at_block_scope<0>()[other];
    });
  });
  queue.wait();
  for (int i = 0; i < size; ++i)
    EXPECT(sums[i] == 10101 * i);
}

int main() {
  sycl::queue queue;
  test::check_items<32>(queue, {1, 50},
                        [](sycl::nd_item<1> it, int &failed) { check_statics(it, failed); });

  int *sums = sycl::malloc_shared<int>(40, queue);
  launch_with_scratch(queue, 40 * sizeof(int), sums);
  const std::size_t all = queue.get_device().get_info<sycl::info::device::local_mem_size>();
  for (const std::size_t bytes : {all, SIZE_MAX})
    EXPECT(test::throws(sycl::errc::memory_allocation,
                        [&] { launch_with_scratch(queue, bytes, sums); }));
  sycl::free(sums, queue);
}
#endif
