// Programs written for DPC++ take an AMD GPU's list of sub-group sizes to hold its wave's size alone.
// RUN: export FALX_DEVICE=hip FALX_HIP_LIBRARY=%falx_build/unittests/lib/libfake-hip6.so
// RUN: export FAKE_HIP_GPUS=gfx942:sramecc+:xnack-,gfx1100
// DEFINE: %{build} = %falx %s -o %t
// RUN: %{build} && %t | grep -Fx '{ 32 64 }{ 32 64 }'
// RUN: %{build} -fsycl && %t | grep -Fx '{ 64 }{ 32 }'
// RUN: FALX_DEVICE=cpu %t | grep -Fx '{ 1 4 8 16 32 64 }'

// A program that cannot do without the other size finds it. One that has a choice takes the wave's.
// RUN: %{build} -fsycl -DNEEDS_32 && %t | grep -Fx '{ 32 64 }{ 32 }'
// RUN: %{build} -fsycl -DNEEDS_32 -DNEEDS_64 && %t | grep -Fx '{ 64 }{ 32 }'
#include <sycl/sycl.hpp>

template <int Size> void submit(sycl::queue &queue) {
  queue.parallel_for(sycl::nd_range<1>(Size, Size),
                     [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(Size)]] {});
}
#ifdef NEEDS_32
template void submit<32>(sycl::queue &);
#endif
#ifdef NEEDS_64
template void submit<64>(sycl::queue &);
#endif

int main() {
  for (const sycl::device &each : sycl::platform().get_devices()) {
    std::cout << "{ ";
    for (const std::size_t size : each.get_info<sycl::info::device::sub_group_sizes>())
      std::cout << size << ' ';
    std::cout << '}';
  }
  std::cout << '\n';
}
