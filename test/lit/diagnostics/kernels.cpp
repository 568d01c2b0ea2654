// Kernels that are wrong as a whole, or that the two passes see differently.
// RUN: falx++ -fsyntax-only -Xclang -verify=names -DNAMES %s
// RUN: falx++ -fsyntax-only -Xclang -verify=undefined -DUNDEFINED %s
// RUN: falx++ -fsyntax-only -Xclang -verify=layout -DLAYOUT %s
// RUN: falx++ -fsyntax-only -Xclang -verify=both -DBOTH %s
// RUN: falx++ -fsyntax-only -Xclang -verify=device -DDEVICE %s
// RUN: not clang++ -c -isystem %falx_build/include %s -o /dev/null 2>&1 | FileCheck %s
// CHECK: kernels need the Falx plugin; compile this file with falx++
#include <sycl/sycl.hpp>

int changing[2];
// undefined-error@+1 {{a kernel uses 'changing' through a constant pointer, but it is not const}}
constexpr int *first_changing = changing;
int elsewhere(int);
extern const int far_table[];

struct settings {
  int first;
#ifndef __SYCL_DEVICE_ONLY__
  int host_only;
#endif
  double last;
};

void submit(sycl::queue &queue, int *out, int a, int b, settings given) {
  queue.single_task<class once>([=] { *out = 1; }); // names-note {{the other kernel is here}}

#ifdef NAMES
  // names-error@+1 {{the name 'once' is given to two different kernels; rename one}}
  queue.single_task<class once>([=] { *out = 2; });
  // names-error@+1 {{takes one positive size for each of the kernel's 1 dimensions}}
  queue.parallel_for(sycl::nd_range<1>(4, 4), [](auto) [[sycl::reqd_work_group_size(2, 2)]] {});
#endif

#ifdef UNDEFINED
  queue.single_task([=] { *out = first_changing[a]; }); // undefined-note {{is used here}}
  // undefined-error@+1 {{cannot call 'elsewhere(int)', which is not defined in this file; define it in a header, or declare and define it with SYCL_EXTERNAL}}
  queue.single_task([=] { *out = elsewhere(1); });
  // undefined-error@+1 {{cannot use 'far_table', whose value is not in this file}}
  queue.single_task([=] { *out = far_table[a]; });
  // undefined-error-re@+1 {{cannot call the variadic function '{{.*}}scanf'; to print, use sycl::stream}}
  queue.single_task([=] { std::scanf("%d", out); });
#endif

#ifdef LAYOUT
  // layout-error@+3 {{laid out differently on the host and on the device; list its captures}}
  // layout-note@+2 {{on the host it has 'a', a 'int' of 4 bytes at offset 8}}
  // layout-note@+1 {{on the device it has 'b', a 'int' of 4 bytes at offset 8}}
  queue.single_task([=] {
    *out = 0;
#ifdef __SYCL_DEVICE_ONLY__
    *out += b;
#endif
    *out += a - b;
  });

  // layout-error@+3 {{laid out differently}}
  // layout-note@+2 {{on the host it has 'given.host_only'}}
  // layout-note@+1 {{on the device it has 'given.last'}}
  queue.single_task([=] { *out = given.first; });

#ifndef __SYCL_DEVICE_ONLY__
  queue.single_task([=] { *out = 3; }); // layout-error {{the device pass did not see this kernel}}
#endif
#endif

#ifdef DEVICE
  // device-error-re@+1 {{failed{{.*}}(in the device pass; put code for the host alone under #ifndef}}
  static_assert(__LDBL_MANT_DIG__ == 64);
#endif

#ifdef BOTH
  queue.single_task([=] { *out = missing; }); // both-error {{undeclared identifier 'missing'}}
#endif
}
