// --falx-check names each fault, its source line and its work-item, whatever the optimisation.
// DEFINE: %{each_fault} = for i in {0..15}; do not --crash %t $i 2>&1; done
// RUN: %falx --falx-check -O2 --offload-arch=gfx942 %s -o %t
// RUN: %{each_fault} | FileCheck %s
// RUN: %falx --falx-check -O0 -g %s -o %t
// RUN: %{each_fault} | FileCheck %s
#include <sycl/sycl.hpp>

#include <cassert>
#include <cstdlib>
#include <vector>

using sycl::nd_item;

// CHECK: falx-check: out-of-bounds access
// CHECK-NEXT: work-item (63) writes 4 bytes at offset 256 in 256 bytes of device memory
// CHECK-NEXT: in {{.*}}faults.cpp:[[@LINE+2]]{{$}}
// CHECK-NEXT: called from {{.*}}faults.cpp:[[@LINE+5]]{{$}}
void put(int *to, std::size_t index) { to[index] = 1; }

void past_the_end(sycl::queue &queue) {
  int *data = sycl::malloc_device<int>(64, queue);
  queue.parallel_for(64, [=](std::size_t i) { put(data, i + 1); });
}

// CHECK: the single task reads 4 bytes at offset {{-?[0-9]+}} in 12 bytes of shared USM
void into_another_allocation(sycl::queue &queue) {
  int *data = sycl::malloc_shared<int>(3, queue), *other = sycl::malloc_shared<int>(9, queue);
  queue.single_task([=, distance = other - data] { *other = data[distance]; });
}

// CHECK: work-item (99, 6) reads 4 bytes at offset 2796 in 2796 bytes of shared USM
void in_a_reduction(sycl::queue &queue) {
  int *data = sycl::malloc_shared<int>(699, queue), *total = sycl::malloc_shared<int>(1, queue);
  queue.parallel_for(sycl::range(100, 7), sycl::reduction(total, sycl::plus<>()),
                     [=](sycl::item<2> item, auto &sum) { sum += data[item.get_linear_id()]; });
}

// CHECK: work-item (7) writes 4 bytes at offset 28 in 28 bytes of host USM
void in_a_hierarchy(sycl::queue &queue) {
  int *data = sycl::malloc_host<int>(7, queue);
  queue.submit([&](sycl::handler &handler) {
    handler.parallel_for_work_group(sycl::range(2), sycl::range(4), [=](sycl::group<1> group) {
      group.parallel_for_work_item([&](sycl::h_item<1> item) { data[item.get_global_id(0)] = 1; });
    });
  });
}

// CHECK: work-item (2, 3) uses index 4 in dimension 1 of an accessor whose range there is 4
// CHECK-NEXT: faults.cpp:[[@LINE+6]]{{$}}
void into_the_next_row(sycl::queue &queue) {
  sycl::buffer<int, 2> buffer(sycl::range(4, 4));
  queue.submit([&](sycl::handler &group) {
    sycl::accessor data(buffer, group);
    group.parallel_for(buffer.get_range(),
                       [=](sycl::id<2> i) { data[i[0]][i[1] + (i[0] == 2)] = 1; });
  });
}

// CHECK: work-item (0) uses index -1 in dimension 0 of an accessor whose range there is 8
void before_a_ranged_accessor(sycl::queue &queue) {
  sycl::buffer<int> buffer(64);
  queue.submit([&](sycl::handler &group) {
    sycl::accessor data(buffer, group, sycl::range(8), sycl::id(16));
    group.parallel_for(8, [=](std::size_t i) { data[i - 1] = 1; });
  });
}

// CHECK: falx-check: host pointer in a kernel
// CHECK-NEXT: the single task writes 4 bytes at address 0x
// CHECK-NEXT: faults.cpp:[[@LINE+6]]{{$}}
void behind_a_buffer(sycl::queue &queue) {
  std::vector<int> host(8);
  sycl::buffer buffer(host);
  queue.submit([&](sycl::handler &group) {
    sycl::accessor data(buffer, group);
    group.single_task([=, plain = host.data()] { *plain = data[0]; });
  });
}

// CHECK: falx-check: host pointer in a kernel
void on_the_stack(sycl::queue &queue) {
  int result = 0;
  queue.single_task([to = &result] { *to = 1; }).wait();
}

// CHECK: falx-check: use after free
// CHECK-NEXT: the single task reads 4 bytes at offset 8 in 64 bytes of freed device memory
// CHECK-NEXT: faults.cpp:[[@LINE+6]]{{$}}
void after_free(sycl::queue &queue) {
  int *old = sycl::malloc_device<int>(16, queue);
  queue.single_task([=] { old[2] = 1; });
  sycl::free(old, queue);
  int *next = sycl::malloc_device<int>(16, queue);
  queue.single_task([=] { *next = old[2]; });
}

/// Runs two groups of 32, with two local arrays of that size.
template <typename Body> void in_groups(sycl::queue &queue, Body body) {
  queue.submit([&](sycl::handler &group) {
    sycl::local_accessor<int> tile(32, group), neighbour(32, group);
    group.parallel_for(sycl::nd_range<1>(64, 32), [=](nd_item<1> item) {
      neighbour[item.get_local_id()] = 0;
      body(item, item.get_local_id(0), tile);
    });
  });
}

// CHECK: work-item (63) of group (1) writes 4 bytes at offset 128 in 128 bytes of local memory
void into_another_local_accessor(sycl::queue &queue) {
  in_groups(queue,
            [](nd_item<1> item, int id, auto &tile) { tile.begin()[id + item.get_group(0)] = 1; });
}

// CHECK: work-item (4) writes 4 bytes at offset 16 in 16 bytes of a variable
void past_a_private_array(sycl::queue &queue) {
  queue.parallel_for(5, [](std::size_t i) {
    [[maybe_unused]] volatile int few[4];
    few[i] = 1;
  });
}

// CHECK: falx-check: divergent barrier
// CHECK-NEXT: work-item (32) of group (1) waits for its work-group
// CHECK-NEXT: faults.cpp:[[@LINE+5]]{{$}}
// CHECK: work-item (48) of group (1) ends without reaching it
void early_return(sycl::queue &queue) {
  in_groups(queue, [](nd_item<1> item, int, auto &) {
    if (item.get_global_id(0) < 48)
      sycl::group_barrier(item.get_group());
  });
}

// CHECK: work-item (0) of group (0) waits for its sub-group
// CHECK-NEXT: faults.cpp:[[@LINE+6]]{{$}}
// CHECK: work-item (3) of group (0) waits for its sub-group
// CHECK-NEXT: faults.cpp:[[@LINE+6]]{{$}}
void different_branches(sycl::queue &queue) {
  in_groups(queue, [](nd_item<1> item, int id, auto &tile) {
    if (item.get_global_id(0) != 3)
      tile[id] = sycl::shift_group_left(item.get_sub_group(), id);
    else
      tile[id] = sycl::shift_group_left(item.get_sub_group(), id);
  });
}

// CHECK: falx-check: race on local memory
// CHECK-NEXT: work-item (16) of group (0) writes local memory
// CHECK-NEXT: faults.cpp:[[@LINE+5]]{{$}}
// CHECK: work-item (15) of group (0) reads the same bytes
// CHECK-NEXT: faults.cpp:[[@LINE+6]]{{$}}
void too_narrow_a_barrier(sycl::queue &queue) {
  in_groups(queue, [](nd_item<1> item, int id, auto &tile) {
    tile[id] = id;
    sycl::group_barrier(item.get_sub_group());
    if (item.get_global_id(0) < 31)
      assert(tile[id + 1] != -1);
  });
}

// CHECK: work-item (5) of group (0) reads local memory
// CHECK: work-item (0) of group (0) atomically writes the same bytes
void half_atomic(sycl::queue &queue) {
  in_groups(queue, [](nd_item<1> item, int, auto &tile) {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> sum(tile[0]);
    sum += 1;
    if (item.get_global_id(0) == 5)
      tile[1] = reinterpret_cast<char *>(&tile[0])[3];
  });
}

// CHECK-NOT: falx-check
// CHECK: id != 7
// CHECK-NOT: falx-check
void failed_assertion(sycl::queue &queue) {
  in_groups(queue, [](nd_item<1> item, int id, auto &) {
    assert(id != 7);
    sycl::group_barrier(item.get_group());
  });
}

int main(int, char **arguments) {
  const std::vector faults{
      past_the_end,       into_another_allocation,     in_a_reduction,       in_a_hierarchy,
      into_the_next_row,  before_a_ranged_accessor,    behind_a_buffer,      on_the_stack,
      after_free,         into_another_local_accessor, past_a_private_array, early_return,
      different_branches, too_narrow_a_barrier,        half_atomic,          failed_assertion};
  sycl::queue queue;
  faults.at(std::atoi(arguments[1]))(queue);
  queue.wait();
}
