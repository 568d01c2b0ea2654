// What the runtime says to a program that asks for the impossible, and that it does not hang.
// RUN: %falx -O1 -gline-tables-only %s -o %t && %t > %t.out 2>&1 && FileCheck %s < %t.out
// RUN: sed -n 's/.*: addr2line/llvm-addr2line/p' %t.out | sh | FileCheck %s --check-prefix=PLACE
#include "check.hpp"

#include <unistd.h>

#include <optional>
#include <thread>

class tiled;

template <typename Action> static void print_error(sycl::errc code, Action action) {
  try {
    action();
  } catch (const sycl::exception &error) {
    EXPECT(error.code() == code);
    std::fprintf(stderr, "%s\n", error.what());
  }
}

static void launch_badly(sycl::queue &queue) {
  // CHECK: kernel 'tiled': the local range {2, 64} does not divide the global range {6, 100}
  print_error(sycl::errc::nd_range, [&] {
    queue.parallel_for<tiled>(sycl::nd_range<2>({6, 100}, {2, 64}), [](auto) {});
  });

  // CHECK: limit [[LIMIT:[0-9]+]]
  // CHECK: it asks for 4000000 bytes of local memory, and {{.*}} has [[LIMIT]].
  const std::size_t limit = queue.get_device().get_info<sycl::info::device::local_mem_size>();
  std::fprintf(stderr, "limit %zu\n", limit);
  print_error(sycl::errc::memory_allocation, [&] {
    queue.submit([](sycl::handler &cgh) {
      const sycl::local_accessor<int> tile(1'000'000, cgh);
      cgh.parallel_for(sycl::nd_range<1>(1, 1), [=](auto) { tile[0] = 1; });
    });
  });

  // CHECK: submit: called inside a command group
  print_error(sycl::errc::invalid,
              [&] { queue.submit([&](sycl::handler &) { queue.ext_oneapi_submit_barrier(); }); });
}

static void increment(sycl::queue &queue, sycl::buffer<int> &data) {
  queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor value(data, cgh);
    cgh.single_task([=] { ++value[0]; });
  });
}

/// Passes on one line of the runtime's, and only then releases the accessor.
static void wait_on_own_accessor(sycl::queue &queue) {
  int values[3] = {};
  sycl::buffer<int> data(values, 3);
  std::optional<sycl::host_accessor<int>> held;
  // CHECK: its own host accessor blocks: the writing host_accessor to a buffer of 12 bytes
  // PLACE: misuse.cpp:[[@LINE+1]]
  held = sycl::host_accessor(data);
  increment(queue, data);

  int ends[2];
  EXPECT(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
  std::thread listener([&] {
    for (char letter = 0; letter != '\n' && read(ends[0], &letter, 1) == 1;)
      std::putchar(letter);
    held.reset();
  });
  queue.wait();
  listener.join();
  dup2(STDOUT_FILENO, STDERR_FILENO);
  EXPECT(sycl::host_accessor(data)[0] == 1);
}

int main() {
  sycl::queue queue;
  launch_badly(queue);
  wait_on_own_accessor(queue);
}
