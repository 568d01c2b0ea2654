// Lets each twin build as CUDA with nvcc and as HIP with hipcc.
#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#endif

#include <vector>

#include "../timing.hpp"

namespace gpu {

constexpr unsigned block = 256;

inline void check(GPU(Error_t) status) {
  bench::check(GPU(GetErrorString)(status), status == GPU(Success), true);
}

inline void wait() {
  check(GPU(GetLastError)());
  check(GPU(DeviceSynchronize)());
}

inline unsigned blocks(std::size_t threads) { return (threads + block - 1) / block; }

__device__ inline std::size_t thread() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

// Device memory that lasts until the program ends.
template <typename T> T *allocate(std::size_t count) {
  T *memory = nullptr;
  check(GPU(Malloc)(&memory, count * sizeof(T)));
  return memory;
}

template <typename T> T *upload(const std::vector<T> &values) {
  T *memory = allocate<T>(values.size());
  check(GPU(Memcpy)(memory, values.data(), values.size() * sizeof(T), GPU(MemcpyHostToDevice)));
  return memory;
}

template <typename T> std::vector<T> download(const T *memory, std::size_t count) {
  std::vector<T> values(count);
  check(GPU(Memcpy)(values.data(), memory, count * sizeof(T), GPU(MemcpyDeviceToHost)));
  return values;
}

// The best time of `launch`, until the device is idle.
template <typename Launch> double best_seconds(Launch launch) {
  return bench::best_seconds([&] {
    launch();
    wait();
  });
}

} // namespace gpu
