// The disk cache, between processes. A specialization constant sends the kernel through the JIT.
// RUN: rm -rf %t && mkdir %t && cd %t && export FALX_CACHE_DIR=%t/cache
// RUN: %falx -O1 %s -o main
// BUILT: result [[VALUE]], compiled now
// READY: result [[VALUE]], compiled before
//
// The default value runs the code built ahead of time.
// RUN: ./main 1 | FileCheck %s --check-prefix=READY -DVALUE=7
// RUN: not test -e cache
//
// Many processes start on one cold cache, and the next compiles nothing.
// RUN: seq 6 | xargs -P6 -I{} ./main 2 | grep -c 'result 14,' | grep -x 6
// RUN: ./main 2 | FileCheck %s --check-prefix=READY -DVALUE=14
// RUN: find cache -type f | count 1
// RUN: find cache -perm /077 | count 0
//
// Truncated, corrupted, and open to other users: each is built again and replaced.
// RUN: truncate -s 100 cache/*/*.falx
// RUN: ./main 2 | FileCheck %s --check-prefix=BUILT -DVALUE=14
// RUN: printf damage | dd of=$(echo cache/*/*.falx) bs=1 seek=1000 conv=notrunc
// RUN: ./main 2 | FileCheck %s --check-prefix=BUILT -DVALUE=14
// RUN: chmod o+w cache/*/*.falx
// RUN: ./main 2 | FileCheck %s --check-prefix=BUILT -DVALUE=14
// RUN: ./main 2 | FileCheck %s --check-prefix=READY -DVALUE=14
//
// A read-only cache still serves, and one that cannot be made is no obstacle.
// RUN: chmod -R a-w cache
// RUN: ./main 2 | FileCheck %s --check-prefix=READY -DVALUE=14
// RUN: ./main 3 | FileCheck %s --check-prefix=BUILT -DVALUE=21
// RUN: chmod -R u+w cache
// RUN: env FALX_CACHE_DIR=%t/main/cache ./main 2 | FileCheck %s --check-prefix=BUILT -DVALUE=14
//
// RUN: env -u FALX_CACHE_DIR XDG_CACHE_HOME=%t/xdg ./main 2 && find xdg/falx -type f | count 1
//
// Another libLLVM renews the code. This one cannot be loaded, which shows that it was wanted.
// RUN: mkdir other && touch other/$(llvm-readelf --needed-libs %falx_build/lib/libfalx-compiler.so | grep -o 'libLLVM.*')
// A build from conda-forge keeps to its own.
// RUN: %if conda %{ env LD_LIBRARY_PATH=%t/other ./main 2 | grep 'compiled before' %} %else %{ \
// RUN:   not --crash env LD_LIBRARY_PATH=%t/other ./main 2 2>&1 | FileCheck %s --check-prefix=OTHER %}
// OTHER: the JIT cannot be started ({{.*}}other/libLLVM
//
// A runtime without its JIT says why it needs one.
// RUN: mkdir alone && cp %falx_build/lib/libfalx.so.1 alone
// RUN: not --crash env LD_PRELOAD=%t/alone/libfalx.so.1 ./main 4 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALONE
// ALONE: the JIT cannot be started {{.*}}; install it, since the kernel reads specialization
#include "check.hpp"

#include <cstdio>
#include <cstdlib>

constexpr sycl::specialization_id<int> factor(1);

int main(int, char **argv) {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(1, queue);
  queue.submit([&](sycl::handler &cgh) {
    cgh.set_specialization_constant<factor>(std::atoi(argv[1]));
    cgh.single_task([=](sycl::kernel_handler given) {
      *out = 7 * given.get_specialization_constant<factor>();
    });
  });
  queue.wait();
  std::printf("result %d, compiled %s\n", *out, test::has_run_jit() ? "now" : "before");
  sycl::free(out, queue);
}
