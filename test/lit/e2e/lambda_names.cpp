// The host finds the right kernel, whatever lambdas only one pass sees.
// RUN: %falx -O1 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

#define TWICE(statement) statement statement
#define SAME(statement) statement
#ifdef __SYCL_DEVICE_ONLY__
#define LAMBDA [=]
#else
#define LAMBDA [=]
#endif

template <int... Digits> void append_each(sycl::queue &queue, int *out) {
  (queue.single_task([=] { *out = *out * 10 + Digits; }), ...);
}

template <typename T> void store_size(sycl::queue &queue, int *out) {
#ifdef __SYCL_DEVICE_ONLY__
  [] {}();
#endif
  [&](auto factor) { queue.single_task([=] { *out = factor * sizeof(T); }).wait(); }(10);
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int *out = sycl::malloc_shared<int>(1, queue);

#ifndef __SYCL_DEVICE_ONLY__
  [] {}();
  (void)[](sycl::handler &){};
#endif
  queue.single_task(LAMBDA { *out = 1; }).wait();
  EXPECT(*out == 1);
  queue.submit([&](sycl::handler &cgh) { cgh.single_task([=] { *out = 2; }); }).wait();
  EXPECT(*out == 2);

  SAME(TWICE(queue.single_task([=] { *out *= 3; });))
  append_each<4, 5, 6>(queue, out);
  queue.wait();
  EXPECT(*out == 18456);

  store_size<char>(queue, out);
  EXPECT(*out == 10);
  store_size<double>(queue, out);
  EXPECT(*out == 80);

  // These classes have one mangled name.
  {
    queue.single_task<class local>([=] { *out = 7; });
  }
  {
    queue.single_task<class local>([=] { *out *= 2; }).wait();
  }
  EXPECT(*out == 14);
  sycl::free(out, queue);
}
