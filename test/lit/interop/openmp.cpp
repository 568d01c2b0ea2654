// SYCL and OpenMP share a source file and a process. The target region runs through libomptarget,
// on its x86-64 device, and a fallback to the host would be an error.
// REQUIRES: liboffload
// RUN: %falx -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu %s -o %t
// RUN: env OMP_TARGET_OFFLOAD=mandatory LIBOMPTARGET_INFO=16 %t 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

#include <omp.h>

#include <cstdio>

constexpr int Count = 1000;

static int square(int Value) { return Value * Value; }

int main() {
  // CHECK: OpenMP has {{[1-9]}}
  std::fprintf(stderr, "OpenMP has %d devices\n", omp_get_num_devices());
  sycl::queue Queue{sycl::property::queue::in_order()};
  int *Data = sycl::malloc_shared<int>(Count, Queue);
  Queue.parallel_for(Count, [=](sycl::id<1> Index) { Data[Index] = square(Index); }).wait();

  // CHECK: Launching kernel __omp_offloading_{{.*}}main
#pragma omp target map(tofrom : Data[0 : Count])
  for (int Index = 0; Index < Count; ++Index)
    Data[Index] -= square(Index - 1);

  // Each of OpenMP's threads submits kernels of its own.
#pragma omp parallel for num_threads(4)
  for (int Part = 0; Part < 4; ++Part)
    Queue.parallel_for(Count / 4, [=](sycl::id<1> Index) { ++Data[Part * Count / 4 + Index]; });
  Queue.wait();

  int Right = 0;
  for (int Index = 0; Index < Count; ++Index)
    Right += Data[Index] == 2 * Index;
  // CHECK: 1000 right
  std::printf("%d right\n", Right);
  sycl::free(Data, Queue);
}
