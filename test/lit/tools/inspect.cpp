// falx-inspect, on a file whose name has a space and an accent.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s "déjà vu.cpp"
// RUN: %falx -O2 -gline-tables-only --offload-arch=gfx942,sm_90,x86-64-v2 -c "déjà vu.cpp" -o a.o
// RUN: falx++ a.o -o a.out
// RUN: falx-inspect a.out --offload-arch=gfx1100 | FileCheck %s
// RUN: llvm-ar rc a.a a.o a.o && falx-inspect a.a --offload-arch=gfx1100 | FileCheck %s
#include <sycl/sycl.hpp>

template <typename T, char Letter> class fill;
class tiled;
class indexed;
struct idle {
  void operator()(sycl::id<2>) const {}
};

int main() {
  sycl::queue queue;
  float *data = sycl::malloc_device<float>(1 << 20, queue);

  // CHECK:      fill<float, (char)34>
  // CHECK-NEXT:   at déjà vu.cpp:[[@LINE+6]]
  // CHECK-NEXT:   target  sub-group  VGPRs  SGPRs  spills  local  scratch  code  waves a SIMD
  // CHECK-DAG:    gfx942  64  {{[0-9]+ [0-9]+}}  0  0  0  {{[0-9]+}}  8/8 in groups of 256{{$}}
  // CHECK-DAG:    sm_90  32  -  -  -  0  0  -{{$}}
  // CHECK-DAG:    x86-64-v2  1  -  -  -  0  0  {{[1-9][0-9]+$}}
  // CHECK:        gfx1100 (JIT)  32  {{.*}}  16/16 in groups of 256{{$}}
  queue.parallel_for<fill<float, '"'>>(64, [=](std::size_t i) { data[i] = 1; });

  // CHECK-LABEL: tiled
  // CHECK: gfx942  64  {{.*}}  20480  0  {{[0-9]+}}  2/8 in groups of 128, limited by local memory
  queue.parallel_for<tiled>(
      sycl::nd_range<1>(128, 128), [=](sycl::nd_item<1> item) [[sycl::reqd_work_group_size(128)]] {
        auto &tile =
            *sycl::ext::oneapi::group_local_memory_for_overwrite<float[5120]>(item.get_group());
        tile[item.get_local_id(0)] = *data;
        sycl::group_barrier(item.get_group());
        data[item.get_local_id(0)] = tile[int(*data)];
      });

  // CHECK-LABEL: indexed
  // CHECK: gfx942  64  {{[0-9]+ [0-9]+}}  0  0  {{40[0-9][0-9] }}
  queue.single_task<indexed>([=] {
    volatile float table[1000];
    table[int(data[0])] = 1;
    data[0] = table[int(data[1])];
  });

  queue.parallel_for<class hungry>(64, [=](std::size_t i) {
    volatile float *row = data + i;
    float held[140];
#pragma unroll
    for (float &value : held)
      value = *row;
#pragma unroll
    for (float value : held)
      *row = value;
  });

  // CHECK-LABEL: {{^}}lambda in main{{$}}
  // CHECK-NOT: gfx942
  // CHECK: gfx1100: the kernel {{.*}} requires a sub-group size of 8
  queue.parallel_for(sycl::nd_range<1>(8, 8),
                     [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(8)]] {});

  // CHECK-LABEL: {{^}}idle{{$}}
  queue.parallel_for(sycl::range(2, 2), idle{});
}

// RUN: falx-inspect a.o --json --group-size=64 \
// RUN:     --offload-arch=gfx906,gfx950,gfx1010,gfx1030,gfx1100,gfx1102 > a.json
// RUN: python3 %S/Inputs/occupancy.py < a.json | FileCheck %s --check-prefix=LIMITS
// LIMITS: limits: None VGPRs group size local memory
// RUN: FileCheck %s --check-prefix=JSON < a.json
// JSON:      "file": "déjà vu.cpp",
// JSON-NEXT: "line": 27,
// JSON-NEXT: "name": "fill<float, (char)34>",

// RUN: falx-inspect a.o --kernel=fill --local-bytes=70000 -d | FileCheck %s --check-prefix=CODE
// CODE:     0/8 in groups of 256, limited by local memory
// CODE-DAG: ; déjà vu.cpp:27
// CODE-DAG: global_store_dword
// CODE-DAG: st.global
// CODE-DAG: retq
// CODE-NOT: tiled

// RUN: not falx-inspect a.o --kernel=absent 2> errors
// RUN: not falx-inspect %falx_build/bin/falx-info 2>> errors
// RUN: not falx-inspect %s 2>> errors
// RUN: sed s/falx.features/falx.fixtures/ a.o > b.o && not falx-inspect b.o 2>> errors
// RUN: FileCheck %s --check-prefix=ERRORS < errors
// ERRORS:      no kernel has 'absent' in its name or location
// ERRORS-NEXT: falx-info' has no kernels
// ERRORS-NEXT: not recognized as a valid object file
// ERRORS-NEXT: 'b.o': an image is damaged (its checksum is wrong)
