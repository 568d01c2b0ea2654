// A build may define any name in capitals, but those of Falx, SYCL and the C library.
// RUN: find %falx_source/runtime/include -type f | xargs sed 's|//.*||' | grep -ow '[A-Z][A-Z0-9_]*' \
// RUN:   | grep -Ev '^(FALX|SYCL|ONEDPL)|^NDEBUG$|^NULL$|_M(AX|IN)$|^CHAR_BIT$' | sort -u \
// RUN:   | sed 's/.*/#define & 1024/' > %t.h
// RUN: %falx -include %t.h %s -o %t && %t
#include <sycl/sycl.hpp>

#ifndef N
#define N 0
#endif

int main() {
  sycl::queue queue;
  int *const data = sycl::malloc_shared<int>(1, queue);
  queue.single_task([data] { *data = N; }).wait();
  const bool is_right = *data == 1024;
  sycl::free(data, queue);
  return is_right ? 0 : 1;
}
