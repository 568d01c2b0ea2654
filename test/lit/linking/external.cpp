// SYCL_EXTERNAL functions from an object, an archive, a shared library, or nowhere. The callee has
// an import of its own.
// RUN: rm -rf %t && mkdir %t && cd %t && export FALX_CACHE_DIR=%t/cache
// RUN: %falx -O1 -c %s -o main.o
// RUN: %falx -O1 -fPIC -c %S/Inputs/scale.cpp -o scale.o
// RUN: %falx -O1 -fPIC -c -DFACTOR=3 %S/Inputs/factor.cpp -o three.o
// RUN: %falx -O1 -fPIC -c -DFACTOR=4 %S/Inputs/factor.cpp -o four.o
//
// RUN: %falx main.o scale.o three.o -o objects && ./objects | FileCheck %s -DVALUE=21
// RUN: llvm-ar rc libscale.a three.o scale.o
// RUN: %falx main.o libscale.a -Wl,--gc-sections -o archive && ./archive | FileCheck %s -DVALUE=21
// RUN: %falx -shared scale.o three.o -o libshared.so
// RUN: %falx main.o -Wl,--as-needed %t/libshared.so -o shared && ./shared | FileCheck %s -DVALUE=21
//
// Only the innermost body changes, and the cache is warm.
// RUN: %falx -shared scale.o four.o -o libshared.so && ./shared | FileCheck %s -DVALUE=28
// CHECK: result [[VALUE]]{{$}}
//
// RUN: not %falx main.o scale.o -o nowhere 2>&1 | FileCheck %s --check-prefix=NOWHERE
// NOWHERE: undefined {{.*}}physics::factor()
#include <sycl/sycl.hpp>

#include <cstdio>

SYCL_EXTERNAL int scale(int value);

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *out = scale(7); }).wait();
  std::printf("result %d\n", *out);
  sycl::free(out, queue);
}
