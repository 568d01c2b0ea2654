// Profilers show an entry's symbol, demangled. It names the function that the kernel is written in.
// RUN: rm -rf %t && mkdir %t && cd %t && export FALX_DEVICE=cpu
// RUN: %falx -O1 --offload-arch=gfx942,sm_90 --falx-save-images=. %s -o app
// RUN: llvm-nm -DUj --no-sort *.hsaco | grep -v '\.kd$' | llvm-cxxfilt | FileCheck %s
// RUN: grep -aoP '\.entry \K\w+' *.ptx | llvm-cxxfilt | FileCheck %s
// RUN: falx-inspect app | FileCheck %s --check-prefix=INSPECT

// perf reads the CPU's symbols from a file, once the program has ended. It sets this variable.
// RUN: env PERF_BUILDID_DIR=%t/perf ./app | grep "in %t/perf/falx/kernels-"
// RUN: llvm-nm -DUj perf/falx/*.so | llvm-cxxfilt | FileCheck %s
// RUN: env FALX_KEEP_CPU_CODE=kept ./app && env FALX_KEEP_CPU_CODE=kept ./app && ls kept | count 1
// RUN: ./app | grep 'in /memfd:'

// A file that is not this code is never loaded, and a bad folder costs only the names.
// RUN: truncate -s 100 kept/*.so
// RUN: env FALX_KEEP_CPU_CODE=kept ./app 2>&1 | FileCheck %s --check-prefix=UNWRITTEN
// RUN: env FALX_KEEP_CPU_CODE=app ./app 2>&1 | FileCheck %s --check-prefix=UNWRITTEN
// UNWRITTEN: falx: profilers will not show the names of some kernels, since {{.*}} cannot be written
// UNWRITTEN: in /memfd:
#include "check.hpp"

#include <fstream>

namespace physics {

template <typename T, std::enable_if_t<std::is_arithmetic_v<T>, int> Step>
void advance(sycl::queue &queue, int *total) {
  queue.submit([&](sycl::handler &h) {
    // CHECK-DAG: void physics::advance<unsigned_int, 2, line_[[#@LINE+1]]>()
    h.parallel_for(1, [=](sycl::id<1>) { *total += Step; });
  });
}

template <typename T> struct solver {
  int *total;
  void operator()() const { ++*total; }

  void sum(sycl::queue &queue) {
    queue.submit([&](auto &h) {
      // CHECK-DAG: void physics::solver<float>::sum<line_[[#@LINE+1]]>()
      h.parallel_for(sycl::range(4), sycl::reduction(total, sycl::plus<>()), [](auto, auto &part) {
        const int one = 1;
        part += one;
      });
    });
  }
};

} // namespace physics

class global_name;

int main() {
  sycl::queue queue(sycl::property::queue::in_order{});
  int *const total = sycl::malloc_shared<int>(1, queue);
  *total = 0;
  physics::advance<unsigned, 2>(queue, total);
  physics::solver<float>{total}.sum(queue);
  // CHECK-DAG: void physics::solver<int>()
  queue.single_task(physics::solver<int>{total});
  // CHECK-DAG: main::local_name()
  // INSPECT: {{^}}main::local_name{{$}}
  queue.submit([&](sycl::handler &h) { h.single_task<class local_name>([=] { ++*total; }); });
  // CHECK-DAG: typeinfo name for global_name
  queue.single_task<global_name>([=] { ++*total; });
  // CHECK-DAG: void main<line_[[#@LINE+2]]>()
  // CHECK-DAG: void main<line_[[#@LINE+1]], 2>()
  queue.single_task([=] { *total *= 10; }), queue.single_task([=] { *total += 3; });
  queue.wait();
  EXPECT(*total == 93);

  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);)
    if (line.find("r-xp") != line.npos && line.find("kernels") != line.npos)
      std::cout << "kernels are in " << line.substr(line.find('/')) << '\n';
  sycl::free(total, queue);
}
