// Runs the same checks on the host and in a kernel.
#pragma once

#include "check.hpp"

/// For a function that returns the line of its first failed check, or 0.
#define CHECK(...)                                                                                 \
  if (!(__VA_ARGS__))                                                                              \
  return __LINE__

#define EXPECT_ON_HOST_AND_DEVICE(queue, ...) test::on_host_and_device<__VA_ARGS__>(queue, __FILE__)

namespace test {

/// `Checks` receives the number 1, which the compiler cannot fold into the kernel.
template <int (*Checks)(int)> void on_host_and_device(sycl::queue &queue, const char *file) {
  const int on_host = Checks(1);
  expect(on_host == 0, "on the host", file, on_host);

  int *cell = sycl::malloc_shared<int>(1, queue);
  *cell = 1;
  queue.single_task([=] { *cell = Checks(*cell); }).wait();
  expect(*cell == 0, "in a kernel", file, *cell);
  sycl::free(cell, queue);
}

/// Whether `values` has exactly the elements `expected`.
template <typename Values, typename... T> bool holds(const Values &values, T... expected) {
  static_assert(Values::size() == sizeof...(T));
  int index = 0;
  return ((values[index++] == static_cast<typename Values::value_type>(expected)) && ...);
}

} // namespace test
