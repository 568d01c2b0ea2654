// Copies and fills of rows, an in-order queue's events, profiling tags, and async_malloc.
// RUN: %falx --offload-arch=gfx942 %s -o %t && %t
// RUN: env FALX_DEVICE=hip FALX_HIP_LIBRARY=%falx_build/unittests/lib/libfake-hip6.so %t
#include "check.hpp"

#include <array>
#include <future>
#include <numeric>

namespace ext = sycl::ext::oneapi::experimental;
using sycl::usm::alloc;

template <typename Action> static bool is_invalid(Action action) {
  return test::throws(sycl::errc::invalid, action);
}

static bool is_complete(const sycl::event &event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

/// A host task that lasts as long as `open`.
static sycl::event gate(sycl::queue &queue, std::promise<void> &open) {
  return queue.submit([&](sycl::handler &cgh) {
    cgh.host_task([opened = open.get_future().share()] { opened.wait(); });
  });
}

static void rows(sycl::queue &queue, alloc kind, std::size_t width, std::size_t height) {
  using triple = std::array<char, 3>;
  constexpr std::size_t pitch = 11, source_pitch = 13, size = pitch * 40;
  std::vector<triple> source(source_pitch * 40), expected(size), seen(size);
  std::iota(source.front().data(), source.front().data() + 3 * source.size(), char(1));
  triple *grid = sycl::malloc<triple>(size, queue, kind);
  const auto expect_rows = [&](auto value_at) {
    for (std::size_t row = 0; row < height; ++row)
      for (std::size_t column = 0; column < width; ++column)
        expected[row * pitch + column] = value_at(row, column);
    queue.copy(grid, seen.data(), size).wait();
    EXPECT(seen == expected);
  };

  queue.memset(grid, 0, size * sizeof(triple));
  queue.ext_oneapi_copy2d(source.data(), source_pitch, grid, pitch, width, height);
  expect_rows([&](auto row, auto column) { return source[row * source_pitch + column]; });
  queue.ext_oneapi_fill2d(grid, pitch, triple{7, 8, 9}, width, height);
  expect_rows([](auto, auto) { return triple{7, 8, 9}; });

  ext::command_graph graph{queue};
  graph.begin_recording(queue);
  queue.ext_oneapi_memcpy2d(grid, 3 * pitch, grid + pitch * 39, 3 * pitch, 3 * width, height != 0);
  queue.ext_oneapi_memset2d(grid, 3 * pitch, 5, 3 * width, height);
  graph.end_recording();
  queue.ext_oneapi_graph(graph.finalize());
  expect_rows([](auto, auto) { return triple{5, 5, 5}; });

  EXPECT(is_invalid([&] { queue.ext_oneapi_memset2d(grid, 2, 0, 3, 1); }));
  EXPECT(is_invalid([&] { queue.ext_oneapi_memcpy2d(grid, 3, source.data(), 2, 3, 1); }));
  EXPECT(is_invalid([&] { queue.ext_oneapi_memset2d(grid, 3, 0, 3, -1); }));
  sycl::free(grid, queue);
}

static void in_order_events(sycl::queue &unordered) {
  sycl::queue queue{sycl::property::queue::in_order()};
  EXPECT(!queue.ext_oneapi_get_last_event());
  const sycl::event first = queue.single_task([] {});
  EXPECT(queue.ext_oneapi_get_last_event() == first);

  std::promise<void> open, never;
  const sycl::event replaced = gate(unordered, never), external = gate(unordered, open);
  queue.ext_oneapi_set_external_event(replaced);
  queue.ext_oneapi_set_external_event(external);
  queue.single_task([] {});
  sycl::event last = *queue.ext_oneapi_get_last_event();
  EXPECT(last != first && !is_complete(last));
  open.set_value();
  last.wait();

  queue.ext_oneapi_set_external_event(replaced);
  never.set_value();
  queue.wait();
  EXPECT(is_complete(replaced));
  EXPECT(is_invalid([&] { unordered.ext_oneapi_get_last_event(); }));
  EXPECT(is_invalid([&] { unordered.ext_oneapi_set_external_event(first); }));
}

static void profiling_tags(sycl::queue &queue) {
  using namespace sycl::info::event_profiling;
  EXPECT(queue.get_device().has(sycl::aspect::ext_oneapi_queue_profiling_tag));
  const sycl::event before = ext::submit_profiling_tag(queue);
  std::promise<void> open;
  gate(queue, open);
  const sycl::event after = ext::submit_profiling_tag(queue);
  const std::uint64_t start = before.get_profiling_info<command_end>();
  EXPECT(!is_complete(after));
  open.set_value();
  const std::uint64_t end = after.get_profiling_info<command_start>();
  EXPECT(start < end && after.get_profiling_info<command_submit>() == end &&
         after.get_profiling_info<command_end>() == end);
}

static void async_allocation(sycl::queue &ordered, sycl::queue &unordered) {
  // Behind a gate nothing is complete, so only the queue's order lets memory be used again.
  std::promise<void> open;
  gate(ordered, open);
  int results[3] = {}, *previous = nullptr;
  for (int &result : results) {
    auto *value = static_cast<int *>(ext::async_malloc(ordered, alloc::device, sizeof(int)));
    EXPECT(!previous || value == previous);
    ordered.fill(previous = value, int(&result - results) + 1, 1);
    ordered.copy(value, &result, 1);
    ext::async_free(ordered, value);
  }
  void *other = nullptr;
  const sycl::event made = unordered.submit(
      [&](sycl::handler &cgh) { other = ext::async_malloc(cgh, alloc::device, sizeof(int)); });
  EXPECT(other != previous &&
         sycl::get_pointer_type(other, ordered.get_context()) == alloc::device);
  unordered.submit([&](sycl::handler &cgh) {
    cgh.depends_on(made);
    ext::async_free(cgh, other);
  });
  EXPECT(is_invalid([&] { ext::async_free(unordered, other); }));
  open.set_value();
  ordered.wait();
  unordered.wait();
  EXPECT(results[0] == 1 && results[1] == 2 && results[2] == 3);
  const ext::memory_pool own =
      ordered.get_context().ext_oneapi_get_default_memory_pool(ordered.get_device(), alloc::device);
  EXPECT(own.get_used_size_current() == 0 && own.get_reserved_size_current() == 0);
  EXPECT(is_invalid([&] { ext::async_malloc(ordered, alloc::unknown, 1); }));
}

static void pools() {
  namespace keys = ext::property::memory_pool;
  int errors = 0;
  sycl::queue queue{[&](const sycl::exception_list &all) { errors += all.size(); }};
  for (const alloc kind : {alloc::device, alloc::host, alloc::shared}) {
    ext::memory_pool pool(queue, kind,
                          ext::properties{keys::zero_init(), keys::maximum_size(2048),
                                          keys::initial_threshold(1024)});
    EXPECT(pool.get_alloc_kind() == kind && pool.get_threshold() == 1024);
    void *first = ext::async_malloc_from_pool(queue, 1024, pool);
    void *second = ext::async_malloc_from_pool(queue, 1000, pool);
    EXPECT(!ext::async_malloc_from_pool(queue, 1, pool) && pool.get_used_size_current() == 2048);
    std::vector<char> seen(1024, 1);
    queue.memcpy(seen.data(), first, 1024).wait();
    EXPECT(seen == std::vector<char>(1024, 0));
    ext::async_free(queue, first);
    ext::async_free(queue, second);
    queue.wait_and_throw();
    EXPECT(pool.get_used_size_current() == 0 && pool.get_reserved_size_current() == 1024);
  }
  EXPECT(errors == 3);

  // The parts of the program's own memory join again.
  char *memory = sycl::malloc_device<char>(768, queue);
  {
    const ext::memory_pool pool(queue.get_context(), memory, 768);
    void *parts[3];
    for (void *&part : parts)
      part = ext::async_malloc_from_pool(queue, 256, pool);
    EXPECT(parts[2] == memory + 512);
    for (const int index : {0, 2, 1})
      ext::async_free(queue, parts[index]);
    EXPECT(ext::async_malloc_from_pool(queue, 768, pool) == memory);
    ext::async_free(queue, memory);
    sycl::queue elsewhere(sycl::context(queue.get_device()), queue.get_device());
    EXPECT(is_invalid([&] { ext::async_malloc_from_pool(elsewhere, 1, pool); }));
  }
  sycl::free(memory, queue);
  EXPECT(is_invalid([&] { ext::memory_pool(queue.get_context(), alloc::device); }));
}

/// A graph keeps the memory that it frees, since each replay uses it.
static void allocation_in_a_graph(sycl::queue &queue) {
  const ext::memory_pool pool(queue, alloc::device);
  {
    ext::command_graph graph{queue};
    graph.begin_recording(queue);
    void *memory = ext::async_malloc_from_pool(queue, 256, pool);
    queue.memset(memory, 1, 256);
    ext::async_free(queue, memory);
    graph.end_recording();
    queue.ext_oneapi_graph(graph.finalize()).wait();
    EXPECT(pool.get_used_size_current() == 256);
  }
  EXPECT(pool.get_used_size_current() == 0);
}

int main() {
  sycl::queue ordered{sycl::property::queue::in_order()}, unordered;
  for (const alloc kind : {alloc::device, alloc::shared})
    for (const std::size_t width : {0, 1, 7, 11})
      for (const std::size_t height : {0, 1, 3, 37})
        rows(ordered, kind, width, height);
  in_order_events(unordered);
  profiling_tags(ordered);
  profiling_tags(unordered);
  async_allocation(ordered, unordered);
  pools();
  allocation_in_a_graph(ordered);
}
