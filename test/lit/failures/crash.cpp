// A crash of the device compiler is an error that names the kernel and its line. The libraries are
// copied to a folder in which the compile worker is a script.
// RUN: rm -rf %t && mkdir -p %t/lib && cd %t && export FALX_CACHE_DIR=%t/cache
// RUN: cp %falx_build/lib/libfalx.so.1 %falx_build/lib/libfalx-compiler.so lib
// RUN: printf '#!/bin/sh\nulimit -c 0; kill -SEGV $$' > lib/falx-compile-worker
// RUN: chmod +x lib/falx-compile-worker
// RUN: not env LD_PRELOAD=%t/lib/libfalx-compiler.so %falx -c %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=AHEAD

// In the JIT it is errc::build, and the program goes on.
// RUN: %falx %s -o app
// RUN: env LD_PRELOAD=%t/lib/libfalx.so.1 ./app | FileCheck %s --check-prefix=JIT

// The real worker serves a program that has closed its input and ignores its children.
// RUN: env --ignore-signal=CHLD ./app <&- 2>&- | grep -x 'result 5'
#include <sycl/sycl.hpp>

#include <cstdio>

constexpr sycl::specialization_id<int> value(1);

class stores;
static void store(sycl::queue &queue, int *out, int wanted) {
  queue.submit([&](sycl::handler &group) {
    group.set_specialization_constant<value>(wanted);
    // AHEAD: crash.cpp:[[@LINE+4]]:1: error: the device compiler crashed (Segmentation fault);
    // AHEAD: note: in the kernel 'stores'
    // JIT: kernel 'stores' at {{.*}}crash.cpp:[[@LINE+2]] {{.*}} crashed (Segmentation fault)
    group.single_task<stores>(
        [=](sycl::kernel_handler given) { *out = given.get_specialization_constant<value>(); });
  });
  queue.wait();
}

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(1, queue);
  try {
    store(queue, out, 5);
  } catch (const sycl::exception &error) {
    if (error.code() == sycl::errc::build)
      std::puts(error.what());
    store(queue, out, 1);
  }
  // JIT: result 1
  std::printf("result %d\n", *out);
  sycl::free(out, queue);
}
