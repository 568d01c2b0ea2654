// ThreadSanitizer sees every order that SYCL promises, although libfalx is not instrumented.
// RUN: %falx -O1 -g -fsanitize=thread %s -o %t
// RUN: export FALX_DEVICE=cpu
// RUN: %t ordered 2>&1 | count 0

// It still sees the races that SYCL leaves.
// RUN: not %t task 2>&1 | FileCheck %s --check-prefixes=RACE,TASK
// RUN: not %t copy 2>&1 | FileCheck %s --check-prefixes=RACE,COPY
// RACE: ThreadSanitizer: data race
// TASK: race_with_a_task
// COPY: memcpy
#include <sycl/sycl.hpp>

#include <atomic>
#include <memory>
#include <string_view>
#include <thread>
#include <vector>

// Large enough for several of the pool's threads to share a copy.
constexpr std::size_t count = 1 << 15;
using ints = std::vector<int>;

static void require(bool holds) {
  if (!holds)
    std::abort();
}

static void poll(const sycl::event &awaited) {
  while (awaited.get_info<sycl::info::event::command_execution_status>() !=
         sycl::info::event_command_status::complete)
    std::this_thread::yield();
}

template <typename Task> static sycl::event run_task(sycl::queue &q, sycl::event after, Task task) {
  return q.submit([&](sycl::handler &h) {
    h.depends_on(after);
    h.host_task(task);
  });
}

// Joined only at the end, since a join would order what is being tested.
static thread_local std::vector<std::thread> watchers;

// Each way to learn that a command is complete.
static void await(int way, sycl::queue &q, sycl::event last) {
  switch (way % 6) {
  case 0:
    return last.wait();
  case 1:
    return q.wait();
  case 2:
    return poll(last);
  case 3:
    return q.ext_oneapi_submit_barrier().wait();
  case 4:
    while (!q.khr_empty())
      std::this_thread::yield();
    return;
  case 5:
    // The other thread may well be the one that finds out.
    std::thread other([=]() mutable { last.wait(); });
    poll(last);
    watchers.push_back(std::move(other));
  }
}

static void copies_and_tasks(sycl::queue &q, sycl::queue &other, int round) {
  ints from(count, round), middle(count), to(count);
  await(round, q, q.copy(from.data(), to.data(), count));
  require(to == from);
  await(round, q, q.fill(to.data(), -1, count));
  require(to.back() == -1);

  sycl::event last = run_task(q, {}, [&] { from.assign(count, 7); });
  last = other.copy(from.data(), middle.data(), count, last);
  last = q.copy(middle.data(), to.data(), count, last);
  last = run_task(other, last, [&] { ++to.back(); });
  await(round, other, run_task(other, last, [&] { ++to.back(); }));
  require(to.back() == 9);
}

static void buffers(sycl::queue &q, sycl::queue &other, int round) {
  ints data(count, round), copied(count);
  {
    sycl::buffer first(data);
    sycl::buffer<int> second{count};
    second.set_final_data(copied.data());
    q.submit([&](sycl::handler &h) {
      h.parallel_for(count, [all = sycl::accessor(first, h)](sycl::id<1> i) { ++all[i]; });
    });
    other.submit([&](sycl::handler &h) {
      h.host_task([all = sycl::accessor(first, h)] { ++all[count - 1]; });
    });
    q.submit([&](sycl::handler &h) {
      h.copy(sycl::accessor(first, h, sycl::read_only), sycl::accessor(second, h, sycl::no_init));
    });
    ++sycl::host_accessor(second)[count - 1];
    other.submit([&](sycl::handler &h) { h.fill(sycl::accessor(first, h), 5); });
  }
  require(data.back() == 5 && copied.back() == round + 3);
}

// Memory that one thread frees, and that another then gets from the pool.
static void reused_memory(sycl::queue &q) {
  int *const memory = sycl::malloc_shared<int>(count, q);
  memory[count - 1] = 1;
  q.memset(memory, 0, count * sizeof(int)).wait();
  require(memory[count - 1] == 0);
  sycl::free(memory, q);
}

// Whichever thread drops the last copy of a buffer writes it back, and destroys what it holds.
static void shared_handles(sycl::queue &q) {
  std::vector<std::thread> threads;
  {
    sycl::buffer<int> data{std::shared_ptr<int[]>(new int[4]()), 4};
    for (int each = 0; each < 3; ++each)
      threads.emplace_back([&q, data]() mutable {
        q.submit(
            [&](sycl::handler &h) { h.host_task([all = sycl::accessor(data, h)] { ++all[0]; }); });
        ++sycl::host_accessor(data)[0];
      });
  }
  for (std::thread &each : threads)
    each.join();
}

static void ordered() {
  sycl::queue common, in_order{sycl::property::queue::in_order()};
  const auto use = [&] {
    sycl::queue own{sycl::property::queue::enable_profiling()};
    for (int round = 0; round < 18; ++round) {
      copies_and_tasks(own, in_order, round);
      buffers(common, own, round);
      reused_memory(in_order);
      shared_handles(common);
    }
    for (std::thread &each : watchers)
      each.join();
  };
  std::thread second(use);
  use();
  second.join();
}

static void race_with_a_task(sycl::queue &q) {
  static int shared;
  static std::atomic<bool> written;
  run_task(q, {}, [] {
    while (!written.load(std::memory_order_relaxed))
      std::this_thread::yield();
    ++shared;
  });
  ++shared;
  written.store(true, std::memory_order_relaxed);
  q.wait();
  require(shared == 2);
}

static void race_with_a_copy(sycl::queue &q) {
  ints from(count, 1), to(count);
  q.copy(from.data(), to.data(), count);
  while (static_cast<volatile int &>(to.back()) == 0)
    std::this_thread::yield();
  q.wait();
}

int main(int, char **arguments) {
  const std::string_view mode = arguments[1];
  if (mode == "ordered")
    ordered();
  else if (sycl::queue q; mode == "task")
    race_with_a_task(q);
  else
    race_with_a_copy(q);
}
