// Host tasks when the system has no thread to give, and their errors when nobody asks for them.
// RUN: %falx -O1 %s -o %t
// RUN: %t no-thread 2>&1 | FileCheck %s --check-prefix=NO-THREAD
// RUN: %t one-thread
// RUN: %t late 2>&1 | FileCheck %s --check-prefix=LATE
// RUN: %t leaked 2>&1 | FileCheck %s --check-prefix=LEAKED
#include "check.hpp"

#include <pthread.h>

#include <future>
#include <stdexcept>
#include <string_view>

template <typename Task> static sycl::event run_task(sycl::queue &queue, Task task) {
  return queue.submit([&](sycl::handler &cgh) { cgh.host_task(std::move(task)); });
}

/// No new thread can have a stack of this size.
static void allow_threads(bool allowed) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, allowed ? 1 << 20 : std::size_t{1} << 60);
  EXPECT(pthread_setattr_default_np(&attributes) == 0);
}

static void with_no_thread() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int runs = 0;
  allow_threads(false);
  try {
    run_task(queue, [&] { runs += 1; });
  } catch (const sycl::exception &error) {
    // NO-THREAD: cannot run a host task: the system will not start a thread {{.*}} ulimit
    std::puts(error.what());
  }
  queue.wait();
  allow_threads(true);
  run_task(queue, [&] { runs += 10; }).wait();
  EXPECT(runs == 10);
}

/// The pool's only thread runs the inner task while the outer one waits for it.
static void with_one_thread() {
  sycl::queue queue;
  bool ran = false;
  run_task(queue, [&] {
    allow_threads(false);
    run_task(queue, [&] { ran = true; }).wait();
  }).wait();
  EXPECT(ran);
}

// LATE: asynchronous error after its queue was destroyed: too late
static void throw_after_the_queue() {
  std::promise<void> queue_is_gone;
  {
    sycl::queue queue;
    // The stream holds its last command, and that holds the queue.
    queue.single_task([] {});
    run_task(queue, [gone = queue_is_gone.get_future().share()] {
      gone.wait();
      throw std::runtime_error("too late");
    });
  }
  queue_is_gone.set_value();
}

// LEAKED: asynchronous error that no handler received before the program ended: unheard
static void throw_on_a_queue_that_stays() {
  static sycl::queue *const queue = new sycl::queue;
  run_task(*queue, [] { throw std::runtime_error("unheard"); });
}

int main(int, char **argv) {
  const std::string_view which = argv[1];
  if (which == "no-thread")
    with_no_thread();
  else if (which == "one-thread")
    with_one_thread();
  else if (which == "late")
    throw_after_the_queue();
  else
    throw_on_a_queue_that_stays();
}
