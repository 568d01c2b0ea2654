// The child of a fork can use the CPU if nothing was in flight, and otherwise gets a clear error.
// Either way it can exit, and the parent is not disturbed.
// RUN: %falx -O1 %s -o %t
// RUN: env FALX_DEVICE=cpu FALX_TRACE=%t.json %t 2>&1 | count 0
//
// Only the parent writes the trace.
// RUN: grep traceEvents %t.json | count 1
#include "check.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <future>
#include <thread>

constexpr int size = 1 << 16;

// Each child destroys these as it exits.
static sycl::queue queue;
static sycl::buffer<int> data(size);

template <typename Task> static sycl::event run_task(Task task) {
  return queue.submit([&](sycl::handler &cgh) { cgh.host_task(std::move(task)); });
}

/// Uses the CPU's workers, a host task's thread, and a buffer.
static void use_everything(int value) {
  queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor all(data, cgh, sycl::write_only);
    cgh.parallel_for(size, [=](sycl::id<1> i) { all[i] = value; });
  });
  int last = 0;
  run_task([&] { last = sycl::host_accessor(data)[size - 1]; }).wait();
  EXPECT(last == value);
}

/// Whether the runtime refuses, in the words that name the fork. Otherwise it has to work.
static bool is_refused() {
  try {
    use_everything(2);
    return false;
  } catch (const sycl::exception &error) {
    EXPECT(std::strstr(error.what(), "it was forked"));
    return true;
  }
}

template <typename Body> static void in_child(Body body) {
  const pid_t child = fork();
  if (child == 0) {
    body();
    std::exit(0);
  }
  int status = -1;
  EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

int main() {
  use_everything(1);
  in_child([] {
    EXPECT(!is_refused());
    in_child([] { EXPECT(!is_refused()); });
  });

  // While a host task runs.
  std::promise<void> forked;
  sycl::event task = run_task([done = forked.get_future().share()] { done.wait(); });
  in_child([] {});
  in_child([&] {
    EXPECT(is_refused());
    EXPECT(test::throws(sycl::errc::runtime, [&] { task.wait(); }));
    EXPECT(test::throws(sycl::errc::runtime, [] { sycl::host_accessor{data}; }));
  });
  forked.set_value();
  task.wait();

  // Inside one.
  run_task([] { in_child([] { EXPECT(is_refused()); }); }).wait();

  // While another thread keeps calling, whatever that is in the middle of.
  std::atomic<bool> stop{false};
  std::thread caller([&] {
    while (!stop)
      sycl::free(sycl::malloc_shared<int>(1, queue), queue);
  });
  for (int round = 0; round < 20; ++round)
    in_child(is_refused);
  stop = true;
  caller.join();
  use_everything(3);
}
