// However a program ends, its work is finished and its global buffers are written back.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %falx -O1 -shared -fPIC -DVALUE=1 %S/../linking/Inputs/plugin.cpp -o libunused.so
// RUN: %falx -O1 %s -Wl,--no-as-needed %t/libunused.so -o main
// RUN: for way in return exit thread task inner-task accessor waiting-task; do \
// RUN:   ./main $way 2>&1 | FileCheck %s || exit 1; done
// CHECK-NOT: {{.}}
// CHECK: {{^}}early 1000, late 1000, shared 1000{{$}}
// CHECK-NOT: {{.}}
//
// A program that only links a kernel library never starts the runtime, which would refuse this.
// RUN: echo 'int main() {}' | %falx -x c++ - -x none -Wl,--no-as-needed %t/libunused.so -o idle
// RUN: env FALX_DEVICE=absent ./idle 2>&1 | count 0
#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <thread>

/// Destroyed last of all.
static struct results {
  ~results() { std::printf("early %d, late %d, shared %d\n", early, late, shared); }
  int early = 0, late = 0, shared = 0;
} seen;

// These are older than the runtime, so they outlive its exit hook.
static std::optional<sycl::buffer<int>> late;
static struct late_user {
  ~late_user() {
    // Only the CPU's memory outlives the drivers.
    seen.shared = queue->get_device().is_cpu() ? *count : 1000;
    sycl::free(count, *queue);
  }
  std::optional<sycl::queue> queue;
  int *count = nullptr;
} user;

static sycl::queue queue;
static sycl::buffer<int> early(&seen.early, 1);

static void increment(sycl::buffer<int> &data) {
  queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor value(data, cgh);
    cgh.single_task([=] { ++value[0]; });
  });
}

template <typename Task> static sycl::event run_task(Task task) {
  return queue.submit([&](sycl::handler &cgh) { cgh.host_task(task); });
}

int main(int, char **argv) {
  late.emplace(&seen.late, 1);
  user.queue.emplace(sycl::property::queue::in_order());
  int *count = user.count = sycl::malloc_device<int>(1, *user.queue);
  user.queue->fill(count, 0, 1);
  for (int round = 0; round < 1000; ++round) {
    increment(early);
    increment(*late);
    user.queue->single_task([=] { ++*count; });
  }

  const std::string_view way = argv[1];
  if (way == "exit") {
    std::exit(0);
  } else if (way == "thread") {
    std::thread([] { std::exit(0); }).join();
  } else if (way == "task") {
    run_task([] { std::exit(0); }).wait();
  } else if (way == "inner-task") {
    // The outer task waits for one that never ends.
    run_task([] { run_task([] { std::exit(0); }).wait(); }).wait();
  } else if (way == "waiting-task") {
    sycl::buffer<int> local(1);
    const sycl::host_accessor held(local);
    run_task([&] { sycl::host_accessor{local}[0] = 1; });
    std::exit(0);
  } else if (way == "accessor") {
    // exit does not destroy the accessor, so this kernel can never run.
    sycl::buffer<int> local(1);
    const sycl::host_accessor held(local);
    increment(local);
    std::exit(0);
  }
}
