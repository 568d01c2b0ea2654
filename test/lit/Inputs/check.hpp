// Assertions for whole-program tests. A failure prints its line and exits with status 1.
#pragma once

#include <sycl/sycl.hpp>

#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>

namespace test {

inline void expect(bool holds, const char *text, const char *file, int line) {
  if (holds)
    return;
  std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
  std::_Exit(1);
}

/// Whether `action` throws a sycl::exception with `code`.
template <typename Action> bool throws(sycl::errc code, Action action) {
  try {
    action();
  } catch (const sycl::exception &error) {
    return error.code() == code;
  }
  return false;
}

/// The JIT compiles in a child process, and the tests that ask this start no other.
inline bool has_run_jit() {
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return children.ru_minflt != 0;
}

} // namespace test

#define EXPECT(...) test::expect(bool(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
