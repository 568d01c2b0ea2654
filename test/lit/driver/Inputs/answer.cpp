// Prints what a kernel stores. That comes from a header which only the device pass reads.
#include <sycl/sycl.hpp>

#if defined(__SYCL_DEVICE_ONLY__) && __has_include("device_only.h")
#include "device_only.h"
#else
#define ANSWER 42
#endif

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *out = ANSWER; }).wait();
  std::cout << "answer " << *out << '\n';
  sycl::free(out, queue);
}
