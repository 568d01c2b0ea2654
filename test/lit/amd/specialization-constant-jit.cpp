// The value that a program sets reaches the JIT, which unrolls a loop over it in gfx942 code.
// RUN: rm -rf %t.cache && %falx -O2 --offload-arch=gfx942 %s -o %t
// RUN: env FALX_CACHE_DIR=%t.cache FALX_DEVICE=hip \
// RUN:   FALX_HIP_LIBRARY=%falx_build/unittests/lib/libfake-hip6.so %t
// RUN: find %t.cache -name '*.falx' > %t.files && count 1 < %t.files

// A cache file is a key of 32 bytes and then an image.
// RUN: tail -c +33 $(cat %t.files) > %t.image
// RUN: llvm-offload-binary %t.image --image=file=%t.hsaco,triple=amdgcn-amd-amdhsa
// RUN: llvm-objdump -d %t.hsaco | FileCheck %s --implicit-check-not=s_cbranch \
// RUN:   --implicit-check-not=v_sqrt_f32
// CHECK-COUNT-5: v_sqrt_f32
#include <sycl/sycl.hpp>

constexpr sycl::specialization_id<int> steps(2);

int main() {
  sycl::queue queue;
  float *value = sycl::malloc_device<float>(1, queue);
  for (int round = 0; round < 2; ++round)
    queue.submit([&](sycl::handler &handler) {
      handler.set_specialization_constant<steps>(5);
      handler.single_task([=](sycl::kernel_handler constants) {
        for (int step = 0; step < constants.get_specialization_constant<steps>(); ++step)
          *value = sycl::native::sqrt(*value);
      });
    });
  queue.wait();
  sycl::free(value, queue);
}
