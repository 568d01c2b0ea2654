// FALX_CPU_AS_GPU lets a program that insists on a GPU run on the CPU.
// RUN: %falx %s -o %t && export FALX_DEVICE=cpu
// RUN: %t | FileCheck %s --check-prefix=PLAIN
// RUN: env FALX_CPU_AS_GPU=1 %t | FileCheck %s --check-prefix=ALONE
// PLAIN: no available device satisfies the device selector
// ALONE: GPUs: 1, the chosen one is the CPU: 1, x86-64: 1

// A real GPU still comes first, even an integrated one.
// RUN: export FALX_HIP_LIBRARY=%falx_build/unittests/lib/libfake-hip6.so FAKE_HIP_GPUS=gfx1036
// RUN: env FALX_DEVICE= CUDA_VISIBLE_DEVICES= FALX_CPU_AS_GPU=1 %t | FileCheck %s --check-prefix=BOTH
// BOTH: GPUs: 2, the chosen one is the CPU: 0, x86-64: 0
#include <sycl/sycl.hpp>

#include <cstdio>

int main() try {
  const sycl::device chosen(sycl::gpu_selector_v);
  std::printf(
      "GPUs: %zu, the chosen one is the CPU: %d, x86-64: %d\n",
      sycl::device::get_devices(sycl::info::device_type::gpu).size(), chosen.is_cpu(),
      chosen.ext_oneapi_architecture_is(sycl::ext::oneapi::experimental::architecture::x86_64));
} catch (const sycl::exception &error) {
  std::puts(error.what());
}
