// FALX_TRACE and FALX_TRACE_GRAPH.
// RUN: rm -rf %t && mkdir %t && cd %t && export FALX_CACHE_DIR=%t/cache
// RUN: %falx -O1 %s -o main
// RUN: env FALX_TRACE='a b é.json' FALX_TRACE_GRAPH=graph.%%p.dot ./main
// RUN: python3 %S/Inputs/summarize.py 'a b é.json' | FileCheck %s
// RUN: cat graph.[0-9]*.dot | FileCheck %s --check-prefix=GRAPH
//
// RUN: env FALX_TRACE=absent/out.json ./main 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: falx: cannot write the trace absent/out.json: No such file or directory. Set FALX_TRACE
#include <sycl/sycl.hpp>

#include <unistd.h>

template <typename> class größe;
constexpr sycl::specialization_id<int> factor(1);

// CHECK: start-up | find devices |  | main
int main() {
  sycl::queue queue;
  int *memory = sycl::malloc_device<int>(64, queue);
  sycl::buffer<int> data(64);

  // CHECK: submit | submit fill |  | main
  // CHECK: fill | fill | 256 bytes of device 0 | stream 0
  // CHECK: wait | wait for an event |  | main
  // GRAPH: [[FILL:c[0-9]+]] [label="fill\n256 bytes of device 0\n{{[a-z]+}}:0 {{.+}}"];
  const sycl::event filled = queue.fill(memory, 7, 64);
  filled.wait();

  // A dependency shows even if it was complete before the submission.
  // CHECK: submit | submit größe<int&> |
  // CHECK: build | prepare größe<int&> |
  // CHECK-NEXT: build | load |
  // GRAPH: [[FIRST:c[0-9]+]] [label="größe<int&amp;>\n4 groups of 16
  // GRAPH-NEXT: [[FILL]] -> [[FIRST]];
  queue.submit([&](sycl::handler &cgh) {
    cgh.depends_on(filled);
    const sycl::accessor out(data, cgh, sycl::write_only, sycl::no_init);
    // CHECK: kernel | größe<int&> | 4 groups of 16, at {{.*}}timeline.cpp:[[@LINE+1]] | stream
    cgh.parallel_for<größe<int &>>(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item) {
      out[item.get_global_id()] = memory[item.get_global_id(0)];
    });
  });

  // CHECK: build | prepare lambda in main |
  // CHECK-NEXT: build | compile |
  // CHECK: kernel | lambda in main | 64 work-items, at
  // GRAPH: [[SECOND:c[0-9]+]] [label="lambda in main\n
  // GRAPH-NEXT: [[FIRST]] -> [[SECOND]];
  queue.submit([&](sycl::handler &cgh) {
    cgh.set_specialization_constant<factor>(6);
    const sycl::accessor values(data, cgh);
    cgh.parallel_for(64, [=](sycl::id<1> i, sycl::kernel_handler given) {
      values[i] *= given.get_specialization_constant<factor>();
    });
  });

  // CHECK: host task | host task |  | falx-host-task
  queue.submit([&](sycl::handler &cgh) {
    cgh.host_task([values = sycl::accessor(data, cgh)] { ++values[0]; });
  });

  // CHECK-COUNT-2: host accessor | host accessor | reads 256 bytes | host accessors
  const sycl::host_accessor one(data, sycl::read_only), other(data, sycl::read_only);
  sycl::free(memory, queue);
  return chdir("/") == 0 && one[0] == 43 && other[1] == 42 ? 0 : 1;
}
// CHECK: submit: submit fill -> fill
// CHECK: submit: submit größe<int&> -> größe<int&>
// CHECK: result: fill -> größe<int&>
// CHECK: result: größe<int&> -> lambda in main
// CHECK: host task -> host accessor
