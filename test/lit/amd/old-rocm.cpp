// HIP 5.2 loads no code object after version 4, so the JIT makes one. HIP asks its code object
// manager, comgr, about each; this asks the real one, which needs no GPU.
// REQUIRES: comgr
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %falx -O1 --offload-arch=gfx90a --falx-save-images=. %s -o app
// RUN: env FALX_CACHE_DIR=cache FALX_DEVICE=hip FAKE_HIP_GPUS=gfx90a:sramecc+:xnack- \
// RUN:   FALX_HIP_LIBRARY=%falx_build/unittests/lib/libfake-hip5.so ./app

// A cache file is a key of 32 bytes and then an image.
// RUN: tail -c +33 cache/*/*.falx > image
// RUN: llvm-offload-binary image --image=file=jit.hsaco,triple=amdgcn-amd-amdhsa
// RUN: llvm-readelf -h jit.hsaco | FileCheck %s --check-prefix=V4
// V4: ABI Version: 2
// RUN: %S/Inputs/ask_comgr.py jit.hsaco | FileCheck %s
// CHECK: amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-
// CHECK-NEXT: 1 kernels
#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_device<int>(64, queue);
  queue.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    const int id = item.get_global_id(0);
    out[id] = sycl::reduce_over_group(item.get_group(), id, sycl::plus<>());
  });
  queue.wait();
  sycl::free(out, queue);
}
