// An assertion that fails in a kernel names its line and its work-item, and aborts the program.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
// RUN: %falx -O0 --offload-arch=gfx942,gfx1100 %s -o %t.O0 && %t.O0
#undef NDEBUG
#include "check.hpp"

#include <cassert>
#include <csignal>
#include <string>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int assertion_line = __LINE__ + 1;
void inspect(std::size_t index, std::size_t limit) { assert(index != limit && "out of bounds"); }

/// One work-item fails, if `bad` is in range.
void in_range_kernel(std::size_t bad) {
  sycl::queue queue;
  queue.parallel_for(sycl::range(4, 50), [=](sycl::item<2> it) {
    if (it.get_linear_id() == bad)
      sycl::ext::oneapi::experimental::printf("before\n");
    inspect(it.get_linear_id(), bad);
  });
  queue.wait();
}

/// The rest of the group goes on to a barrier.
void before_barrier(std::size_t bad) {
  sycl::queue queue;
  int *out = sycl::malloc_device<int>(256, queue);
  queue.parallel_for(sycl::nd_range<1>(256, 128), [=](sycl::nd_item<1> it) {
    inspect(it.get_global_id(0), bad);
    out[it.get_global_id(0)] = sycl::reduce_over_group(it.get_group(), 1, sycl::plus<>());
  });
  queue.wait();
}

/// Every work-item fails, and nothing waits before the program ends.
void at_exit(std::size_t bad) {
  static sycl::queue queue;
  queue.parallel_for(300, [=](sycl::id<1>) { inspect(bad, bad); });
  std::exit(0);
}

/// Runs `test` in a process of its own. Expects it to abort, if `item` is given, or else to end
/// without a word.
std::string run(void (*test)(std::size_t), std::size_t bad, const char *item) {
  int ends[2];
  EXPECT(pipe(ends) == 0);
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    test(bad);
    std::_Exit(0);
  }
  close(ends[1]);
  std::string text;
  for (char letter; read(ends[0], &letter, 1) == 1;)
    text += letter;
  std::fputs(text.c_str(), stderr);
  int status = 0;
  waitpid(child, &status, 0);

  if (!item) {
    EXPECT(status == 0 && text.empty());
    return text;
  }
  EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
  const std::string place = "assert.cpp:" + std::to_string(assertion_line) + ": void inspect(";
  EXPECT(text.find(place) != text.npos && text.find(item) != text.npos);
  EXPECT(text.find("Assertion `index != limit && \"out of bounds\"' failed.\n") != text.npos);
  return text;
}

int main() {
  run(in_range_kernel, 200, nullptr);
  EXPECT(run(in_range_kernel, 107, "work-item {2, 7}").rfind("before\n", 0) == 0);
  run(before_barrier, 256, nullptr);
  run(before_barrier, 133, "work-item {133}");
  run(at_exit, 0, "work-item {");
}
