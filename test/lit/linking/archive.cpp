// The only kernel is in a static archive, however that is linked.
// REQUIRES: g++
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %falx -O1 -ffunction-sections -fdata-sections -c %s -o kernel.o
// RUN: llvm-ar rc libkernel.a kernel.o
// RUN: clang++ -c %S/Inputs/call_run.cpp -o main.o
// RUN: %falx main.o libkernel.a -o plain && ./plain
// RUN: %falx main.o libkernel.a -Wl,--gc-sections -s -o collected && ./collected
// RUN: g++ main.o libkernel.a -Wl,--gc-sections -L%falx_build/lib -lfalx \
// RUN:   -Wl,-rpath,%falx_build/lib -o gnu && ./gnu
//
// RUN: %falx -O2 -flto -c %s -o bitcode.o && llvm-ar rc libbitcode.a bitcode.o
// RUN: %falx -O2 -flto -fuse-ld=lld main.o libbitcode.a -Wl,--gc-sections -o whole && ./whole
#include <sycl/sycl.hpp>

int run() {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *out = 42; }).wait();
  const int result = *out;
  sycl::free(out, queue);
  return result;
}
