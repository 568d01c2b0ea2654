// The optional features of devices, and the back ends that devices belong to.
#pragma once

#include <falx/device.h>

#include <iosfwd>
#include <type_traits>

namespace sycl {

enum class backend {
  ext_falx_cpu = FALX_BACKEND_CPU,
  ext_oneapi_hip = FALX_BACKEND_HIP,
  ext_oneapi_cuda = FALX_BACKEND_CUDA,
  ext_falx_offload = FALX_BACKEND_OFFLOAD,
  // No device belongs to these. Programs written for DPC++ compare with them.
  opencl = 64,
  ext_oneapi_level_zero,
  ext_oneapi_native_cpu
};

template <typename Traits>
std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &out, backend which) {
  switch (which) {
  case backend::ext_falx_cpu:
    return out << "ext_falx_cpu";
  case backend::ext_oneapi_hip:
    return out << "ext_oneapi_hip";
  case backend::ext_oneapi_cuda:
    return out << "ext_oneapi_cuda";
  case backend::ext_falx_offload:
    return out << "ext_falx_offload";
  case backend::opencl:
    return out << "opencl";
  case backend::ext_oneapi_level_zero:
    return out << "ext_oneapi_level_zero";
  case backend::ext_oneapi_native_cpu:
    return out << "ext_oneapi_native_cpu";
  }
  return out << int(which);
}

enum class aspect {
  cpu = FALX_ASPECT_CPU,
  gpu = FALX_ASPECT_GPU,
  accelerator = FALX_ASPECT_ACCELERATOR,
  custom = FALX_ASPECT_CUSTOM,
  emulated = FALX_ASPECT_EMULATED,
  host_debuggable = FALX_ASPECT_HOST_DEBUGGABLE,
  fp16 = FALX_ASPECT_FP16,
  fp64 = FALX_ASPECT_FP64,
  atomic64 = FALX_ASPECT_ATOMIC64,
  image = FALX_ASPECT_IMAGE,
  online_compiler = FALX_ASPECT_ONLINE_COMPILER,
  online_linker = FALX_ASPECT_ONLINE_LINKER,
  queue_profiling = FALX_ASPECT_QUEUE_PROFILING,
  usm_device_allocations = FALX_ASPECT_USM_DEVICE_ALLOCATIONS,
  usm_host_allocations = FALX_ASPECT_USM_HOST_ALLOCATIONS,
  usm_atomic_host_allocations = FALX_ASPECT_USM_ATOMIC_HOST_ALLOCATIONS,
  usm_shared_allocations = FALX_ASPECT_USM_SHARED_ALLOCATIONS,
  usm_atomic_shared_allocations = FALX_ASPECT_USM_ATOMIC_SHARED_ALLOCATIONS,
  usm_system_allocations = FALX_ASPECT_USM_SYSTEM_ALLOCATIONS,
  ext_intel_device_info_uuid = FALX_ASPECT_UUID,
  ext_intel_free_memory = FALX_ASPECT_FREE_MEMORY,
  ext_intel_memory_clock_rate = FALX_ASPECT_MEMORY_CLOCK_RATE,
  ext_intel_memory_bus_width = FALX_ASPECT_MEMORY_BUS_WIDTH,
  ext_intel_esimd = FALX_ASPECT_ESIMD,
  ext_oneapi_limited_graph = FALX_ASPECT_LIMITED_GRAPH,
  ext_oneapi_graph = FALX_ASPECT_GRAPH,
  ext_oneapi_bfloat16_math_functions = FALX_ASPECT_BFLOAT16_MATH,
  // The spelling of the extension's specification. Programs use the one above.
  sycl_ext_oneapi_bfloat16_math_functions = FALX_ASPECT_BFLOAT16_MATH,
  ext_oneapi_queue_profiling_tag = FALX_ASPECT_PROFILING_TAG,
  ext_oneapi_async_memory_alloc = FALX_ASPECT_ASYNC_MEMORY_ALLOC,
  ext_intel_pci_address = FALX_ASPECT_PCI_ADDRESS,
  ext_intel_device_id = FALX_ASPECT_DEVICE_ID,
  ext_intel_gpu_eu_count = FALX_ASPECT_GPU_EU_COUNT,
  ext_intel_gpu_eu_simd_width = FALX_ASPECT_GPU_EU_SIMD_WIDTH,
  ext_intel_gpu_slices = FALX_ASPECT_GPU_SLICES,
  ext_intel_gpu_subslices_per_slice = FALX_ASPECT_GPU_SUBSLICES_PER_SLICE,
  ext_intel_gpu_eu_count_per_subslice = FALX_ASPECT_GPU_EU_COUNT_PER_SUBSLICE,
  ext_intel_gpu_hw_threads_per_eu = FALX_ASPECT_GPU_HW_THREADS_PER_EU,
  ext_intel_max_mem_bandwidth = FALX_ASPECT_MAX_MEM_BANDWIDTH,
  ext_oneapi_fragment = FALX_ASPECT_FRAGMENT,
  ext_oneapi_chunk = FALX_ASPECT_CHUNK,
  ext_oneapi_tangle = FALX_ASPECT_TANGLE,
  ext_oneapi_ballot_group = FALX_ASPECT_BALLOT_GROUP,
  ext_oneapi_fixed_size_group = FALX_ASPECT_FIXED_SIZE_GROUP,
  ext_oneapi_tangle_group = FALX_ASPECT_TANGLE_GROUP,
  ext_oneapi_opportunistic_group = FALX_ASPECT_OPPORTUNISTIC_GROUP,
  ext_oneapi_clock_sub_group = FALX_ASPECT_CLOCK_SUB_GROUP,
  ext_oneapi_clock_work_group = FALX_ASPECT_CLOCK_WORK_GROUP,
  ext_oneapi_clock_device = FALX_ASPECT_CLOCK_DEVICE
};

// The JIT lets a program meet devices that it was not built for, so nothing is known in advance.
template <aspect Aspect> struct any_device_has : std::true_type {};
template <aspect Aspect> struct all_devices_have : std::false_type {};
template <aspect A> inline constexpr bool any_device_has_v = any_device_has<A>::value;
template <aspect A> inline constexpr bool all_devices_have_v = all_devices_have<A>::value;

} // namespace sycl
