// A file that tests a GPU's macros gets a pass for each such target, with its builtins and assembly.
// RUN: rm -rf %t && %falx -O2 --offload-arch=gfx942,gfx1100,sm_90 --falx-save-images=%t %s -o %t.exe
// RUN: llvm-objdump -d %t/macros.gfx942.hsaco | FileCheck %s --check-prefixes=AMD,GFX9
// RUN: llvm-objdump -d %t/macros.gfx1100.hsaco | FileCheck %s --check-prefixes=AMD,GFX11
// RUN: FileCheck %s --check-prefix=NVIDIA < %t/macros.sm_90.ptx
// RUN: %t.exe
//
// Each target's IR is kept for the JIT.
// RUN: FileCheck %s --check-prefix=IR < %t/macros.h
// IR-DAG: For "the JIT"
// IR-DAG: For "the JIT on gfx942"
// IR-DAG: For "the JIT on sm_90"
#include "check.hpp"

#if defined(__AMDGCN__) && __AMDGCN_WAVEFRONT_SIZE == 64
constexpr int width = 64;
#else
constexpr int width = 32;
#endif

constexpr sycl::specialization_id<int> offset(0);

float fraction(float x) {
#if __has_builtin(__builtin_amdgcn_fractf)
  return __builtin_amdgcn_fractf(x); // AMD-DAG: v_fract_f32
#elif defined(__NVPTX__)
  float whole;
  asm("cvt.rmi.f32.f32 %0, %1; // ours" : "=f"(whole) : "f"(x)); // NVIDIA-DAG: // ours
  asm("sub.f32 %0, %0, %1;" : "+f"(x) : "f"(whole));
  return __nvvm_shfl_sync_idx_f32(1, x, 0, 31); // NVIDIA-DAG: shfl.sync.idx.b32
#else
  return x - sycl::floor(x);
#endif
}

int target() {
#if defined(__gfx942__) && defined(__GFX9__)
  int number;
  asm("v_mov_b32 %0, 0x942" : "=v"(number)); // GFX9-DAG: v_mov_b32_e32 {{.*}}0x942
  return number;
#elif defined(__SYCL_TARGET_AMD_GPU_GFX1100__)
  return 0x1100; // GFX11-DAG: 0x1100
#elif __SYCL_CUDA_ARCH__ >= 800
  return __SYCL_CUDA_ARCH__; // NVIDIA-DAG: 900
#elif defined(__SPIR__)
  return 1;
#else
  return 0;
#endif
}

int main() {
  sycl::queue queue;
  float *value = sycl::malloc_shared<float>(1, queue);
  int *found = sycl::malloc_shared<int>(1, queue);
  // With another value of the constant, the JIT compiles the kernel.
  for (const int added : {0, 10000}) {
    *value = 2.25f;
    queue
        .submit([&](sycl::handler &cgh) {
          cgh.set_specialization_constant<offset>(added);
          cgh.parallel_for(sycl::nd_range<1>(1, 1),
                           [=](sycl::nd_item<1>, sycl::kernel_handler constants)
                               [[sycl::reqd_sub_group_size(width)]] {
                                 *value = fraction(*value);
                                 *found =
                                     target() + constants.get_specialization_constant<offset>();
                               });
        })
        .wait();
    const bool is_nvidia = queue.get_backend() == sycl::backend::ext_oneapi_cuda;
    EXPECT(*value == 0.25f && target() == 0);
    EXPECT(queue.get_device().is_cpu() ? *found == added + 1 : !is_nvidia || *found == added + 900);
  }
  sycl::free(value, queue);
  sycl::free(found, queue);
}
