#include <sycl/sycl.hpp>

int square(int number) {
  sycl::queue queue;
  int *cell = sycl::malloc_shared<int>(1, queue);
  queue.single_task<class squaring>([=] { *cell = number * number; }).wait();
  const int result = *cell;
  sycl::free(cell, queue);
  return result;
}
