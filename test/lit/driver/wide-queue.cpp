// oneDPL needs a queue of two words. Files that disagree about the queue do not link.
// RUN: %falx -DFALX_WIDE_QUEUE -DIN_MAIN -c %s -o %t.main.o
// RUN: %falx -DONEDPL_VERSION_MAJOR=2022 %s %t.main.o -o %t && %t
// RUN: not %falx %s %t.main.o -o %t 2>&1 | FileCheck %s
// CHECK: undefined {{.*}}is_wide(sycl::queue[abi:FALX_WIDE_QUEUE]
#include <sycl/sycl.hpp>

bool is_wide(sycl::queue queue);

#ifdef IN_MAIN
int main() { return is_wide(sycl::queue(sycl::property::queue::in_order())) ? 0 : 1; }
#else
bool is_wide(sycl::queue queue) { return sizeof queue == 16 && queue.is_in_order(); }
#endif
