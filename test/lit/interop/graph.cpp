// Each kind of command gives in a replay what it gives when submitted.
// RUN: %falx %s -o %t && %t | FileCheck %s
#include "check.hpp"

#include <algorithm>
#include <array>

namespace graphs = sycl::ext::oneapi::experimental;

constexpr int count = 300;
constexpr sycl::specialization_id<int> increment{1};

template <typename Submit> auto record(sycl::queue &queue, Submit submit) {
  graphs::command_graph graph{queue, {graphs::property::graph::assume_buffer_outlives_graph{}}};
  graph.begin_recording(queue);
  submit();
  graph.end_recording();
  return graph.finalize();
}

void usm_commands(sycl::queue &queue) {
  using triple = std::array<int, 3>;
  int *data = sycl::malloc_device<int>(count, queue), *sum = sycl::malloc_device<int>(1, queue);
  int input = 0, output = 0;
  std::array<int, 2000> large{};
  large.back() = 100;
  auto graph = record(queue, [&] {
    queue.copy(&input, sum, 1);
    queue.fill(data, triple{1, 2, 3}, count / 3);
    queue.parallel_for(count, [=](sycl::id<1> i) { data[i] += large.back(); });
    queue.submit([&](sycl::handler &group) {
      group.set_specialization_constant<increment>(10);
      group.parallel_for(count, [=](sycl::id<1> i, sycl::kernel_handler constants) {
        data[i] += constants.get_specialization_constant<increment>();
      });
    });
    queue.parallel_for(count, sycl::reduction(sum, sycl::plus<>()),
                       [=](sycl::id<1> i, auto &total) { total += data[i]; });
    queue.copy(sum, &output, 1);
  });
  large.back() = 0;
  EXPECT(output == 0);
  for (input = 1; input <= 3; ++input) {
    queue.ext_oneapi_graph(graph).wait();
    EXPECT(output == input + count * 112);
  }
  sycl::free(data, queue);
  sycl::free(sum, queue);
}

// CHECK: replay sees 2
// CHECK-NEXT: replay sees 6
// CHECK-NEXT: replay sees 202
void buffers_tasks_and_printing(sycl::queue &queue) {
  sycl::buffer<int> data{count}, copy{count};
  sycl::host_accessor{data}[0] = 0;
  auto graph = record(queue, [&] {
    queue.submit([&](sycl::handler &group) {
      sycl::accessor value{data, group, sycl::range{1}};
      group.single_task([=] { ++value[0]; });
    });
    queue.submit([&](sycl::handler &group) {
      group.copy(sycl::accessor{data, group, sycl::read_only},
                 sycl::accessor{copy, group, sycl::write_only, sycl::no_init});
    });
    queue.submit([&](sycl::handler &group) {
      sycl::accessor from{copy, group, sycl::read_only_host_task};
      sycl::accessor to{data, group, sycl::write_only_host_task};
      group.host_task([=] { to[0] = 2 * from[0]; });
    });
    queue.submit([&](sycl::handler &group) {
      sycl::accessor value{data, group, sycl::read_only};
      group.single_task([=] { graphs::printf("replay sees %d\n", value[0]); });
    });
  });
  queue.ext_oneapi_graph(graph);
  queue.ext_oneapi_graph(graph).wait();
  sycl::host_accessor{data}[0] = 100;
  queue.ext_oneapi_graph(graph).wait();
  EXPECT(sycl::host_accessor{copy}[0] == 101);
}

/// Reductions and large captures share memory of the stream's, even on separate branches.
void branches(sycl::queue &queue) {
  constexpr int width = 3;
  int *data = sycl::malloc_device<int>(width * count, queue);
  int *sums = sycl::malloc_host<int>(width + 1, queue);
  std::fill_n(sums, width + 1, 0);
  auto graph = record(queue, [&] {
    for (int branch = 0; branch < width; ++branch) {
      int *own = data + branch * count;
      std::array<int, 2000> large{};
      large.back() = branch + 1;
      const sycl::event cleared = queue.memset(own, 0, count * sizeof(int));
      const sycl::event raised =
          queue.parallel_for(count, cleared, [=](sycl::id<1> i) { own[i] += large.back(); });
      queue.parallel_for(count, raised, sycl::reduction(sums + branch, sycl::plus<>()),
                         [=](sycl::id<1> i, auto &total) { total += own[i]; });
    }
    queue.ext_oneapi_submit_barrier();
    queue.single_task([=] { sums[width] = sums[0] + 10 * sums[1] + 100 * sums[2]; });
  });
  queue.ext_oneapi_graph(graph);
  queue.ext_oneapi_graph(graph).wait();
  EXPECT(sums[width] == 2 * count * 321);
  sycl::free(data, queue);
  sycl::free(sums, queue);
}

/// On the CPU a buffer over constant data moves when it is first written.
void buffer_that_moves(sycl::queue &queue) {
  const int first = 5;
  sycl::buffer<int> data{&first, 1};
  int *seen = sycl::malloc_host<int>(1, queue);
  auto graph = record(queue, [&] {
    queue.fill(seen, 1, 1);
    queue.submit([&](sycl::handler &group) {
      sycl::accessor value{data, group, sycl::read_only};
      group.single_task([=] { *seen += value[0]; });
    });
  });
  queue.ext_oneapi_graph(graph).wait();
  EXPECT(*seen == 6);
  sycl::host_accessor{data}[0] = 7;
  queue.ext_oneapi_graph(graph).wait();
  EXPECT(*seen == 8);
  sycl::free(seen, queue);
}

int main() {
  static_assert(SYCL_EXT_ONEAPI_GRAPH == 1);
  sycl::queue ordered{sycl::property::queue::in_order()}, unordered;
  EXPECT(ordered.get_device().has(sycl::aspect::ext_oneapi_limited_graph));
  usm_commands(ordered);
  buffers_tasks_and_printing(unordered);
  branches(unordered);
  buffer_that_moves(ordered);
}
